package java.lang.reflect;

/** The front end writes the native methods for the arrays of references that a program has. */
public final class Array {
    private Array() {}

    public static native Class<?> componentOf(Class<?> array);
    private static native Object create(Class<?> component, int length);

    public static Object newInstance(Class<?> component, int length) {
        if (component == null)
            throw new NullPointerException();
        if (length < 0)
            throw new NegativeArraySizeException();
        return create(component, length);
    }
}
