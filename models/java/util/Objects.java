package java.util;

/** The JDK's checkIndex builds its message through lists and lambdas. */
public final class Objects {
    private Objects() {}

    public static int checkIndex(int index, int length) {
        if (index < 0 || index >= length)
            throw new IndexOutOfBoundsException();
        return index;
    }

    public static <T> T requireNonNull(T value) {
        if (value == null)
            throw new NullPointerException();
        return value;
    }
}
