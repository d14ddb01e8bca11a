/** A switch on patterns, with guards and records. */
public class Patterns<T> {
    sealed interface Chain<T> {}
    record Empty<T>() implements Chain<T> {}
    record Link<T>(T item, Chain<T> rest) implements Chain<T> {}

    private Chain<T> chain = new Empty<>();

    public void push(T item) { chain = new Link<>(item, chain); }

    public T second(T unless) {
        return switch (chain) {
            case Link<T>(T first, Link<T>(T second, Chain<T> rest)) when !second.equals(unless) -> second;
            case Link<T> link -> link.item();
            case Empty<T> empty -> null;
        };
    }

    public String kind(int i) {
        return switch (new Object[] {null, 1, 7, "text", new int[2], chain, 2L}[i + 1]) {
            case null -> "null";
            case Integer number when number > 3 -> "large";
            case Number number -> "number " + number;
            case int[] array -> "array " + array.length;
            case Chain<?> other -> other.toString();
            default -> "other";
        };
    }
}
