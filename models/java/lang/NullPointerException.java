package java.lang;

/** The JDK's own asks the JVM for a message. */
public class NullPointerException extends RuntimeException {
    public NullPointerException() {}
    public NullPointerException(String message) { super(message); }
}
