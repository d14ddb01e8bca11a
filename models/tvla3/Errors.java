package tvla3;

/** The exceptions that the JVM itself throws. */
public final class Errors {
    private Errors() {}

    /** One of these two that comes to the client is a fault. */
    static final class NullFault extends NullPointerException {}
    static final class BoundsFault extends ArrayIndexOutOfBoundsException {}

    public static Throwable nullPointer() { return Natives.passesNulls() ? new NullPointerException() : new NullFault(); }
    public static Throwable badIndex() { return Natives.passesNulls() ? new ArrayIndexOutOfBoundsException() : new BoundsFault(); }
    public static Throwable divisionByZero() { return new ArithmeticException("/ by zero"); }
    public static Throwable classCast() { return new ClassCastException(); }
    public static Throwable arrayStore() { return new ArrayStoreException(); }
    public static Throwable negativeLength() { return new NegativeArraySizeException(); }
}
