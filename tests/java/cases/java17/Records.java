import java.util.*;

/** Records, switch expressions, patterns in instanceof, and what the library has gained since Java 8. */
public class Records<T> {
    sealed interface Tree<T> permits Leaf, Branch { private String mark() { return "#"; } default String marked() { return mark() + this; } }
    record Leaf<T>() implements Tree<T> {}
    record Branch<T>(Tree<T> left, T item, int size) implements Tree<T> { Branch { if (size > 4) throw new IllegalStateException(); } }
    record Mixed(byte b, short s, char c, long l, boolean z, float f, double d, String text) {}
    enum Side { LEFT, RIGHT }

    private Tree<T> root = new Leaf<>();
    private final Set<Tree<T>> seen = new HashSet<>();

    public void add(T item, int size) { root = new Branch<>(root, item, size); }
    public boolean see(T item, int size) { return seen.add(new Branch<>(new Leaf<>(), item, size % 2)); }
    public T remove() { if (root instanceof Branch<T> branch && branch.size() >= 0) { root = branch.left(); return branch.item(); } return null; }
    @Override public String toString() { return root.marked() + seen + root.hashCode(); }

    private static Mixed mixed(int i) { return new Mixed((byte) i, (short) -i, (char) ('a' + i), i * 5_000_000_000L, i > 2, i + 2, i + 3, i > 3 ? null : "t"); }
    public String mix(int i, int j) { record Local(Mixed mixed) {} return new Local(mixed(i)) + " " + mixed(i).hashCode() + mixed(i).equals(mixed(j)) + mixed(i).equals(null) + mixed(i).equals(root); }

    public int choose(int i, String text) {
        var side = i > 1 ? Side.LEFT : Side.RIGHT;
        return i + switch (side) {
            case LEFT -> switch (text) { case "a", "c" -> 1; default -> 2; };
            case RIGHT -> { try { yield 10 / i; } catch (ArithmeticException e) { yield -1; } }
        };
    }

    public String library(int i, String text) { return text.repeat(i) + Objects.requireNonNullElse(null, text) + Objects.checkIndex(i, 4); }
    public List<T> fixed(T item) { return List.of(item, item, item); }
}
