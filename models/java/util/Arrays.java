package java.util;

/** The JDK's versions of these use reflection, or read memory directly. */
public final class Arrays {
    private Arrays() {}

    /** The JDK reads a system property here. */
    static final class LegacyMergeSort {
        static final boolean userRequested = false;
    }

    public static boolean equals(int[] a, int[] b) {
        if (a == null || b == null || a.length != b.length)
            return a == b;
        for (int i = 0; i < a.length; i++)
            if (a[i] != b[i])
                return false;
        return true;
    }

    public static boolean equals(char[] a, char[] b) {
        if (a == null || b == null || a.length != b.length)
            return a == b;
        for (int i = 0; i < a.length; i++)
            if (a[i] != b[i])
                return false;
        return true;
    }

    public static void sort(int[] values) {
        for (int i = 1; i < values.length; i++) {
            int value = values[i], place = i;
            for (; place > 0 && values[place - 1] > value; place--)
                values[place] = values[place - 1];
            values[place] = value;
        }
    }

    public static <T> T[] copyOf(T[] original, int length) {
        if (length < 0)
            throw new NegativeArraySizeException();
        return copyOfRange(original, 0, length);
    }

    @SuppressWarnings("unchecked")
    public static <T> T[] copyOfRange(T[] original, int from, int to) {
        if (to - from < 0)
            throw new IllegalArgumentException(String.valueOf(from).concat(" > ").concat(String.valueOf(to)));
        T[] copy = (T[]) original.newArray$(to - from);
        System.arraycopy(original, from, copy, 0, Math.min(original.length - from, to - from));
        return copy;
    }
}
