package java.util;

/** The JDK's versions of these make their arrays by reflection. */
public final class Arrays {
    private Arrays() {}

    public static <T> T[] copyOf(T[] original, int length) {
        if (length < 0)
            throw new NegativeArraySizeException();
        return copyOfRange(original, 0, length);
    }

    @SuppressWarnings("unchecked")
    public static <T> T[] copyOfRange(T[] original, int from, int to) {
        if (to - from < 0)
            throw new IllegalArgumentException();
        T[] copy = (T[]) original.newArray$(to - from);
        System.arraycopy(original, from, copy, 0, Math.min(original.length - from, to - from));
        return copy;
    }
}
