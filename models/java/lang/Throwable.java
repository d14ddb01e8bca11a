package java.lang;

import tvla3.*;

/** It has no stack trace, and what goes to standard error is not compared. */
public class Throwable implements java.io.Serializable {
    private final String message;
    private final Throwable cause;

    public Throwable() { this(null, null); }
    public Throwable(String message) { this(message, null); }
    public Throwable(Throwable cause) { this(cause == null ? null : cause.toString(), cause); }

    public Throwable(String message, Throwable cause) {
        this.message = message;
        this.cause = cause;
    }

    public String getMessage() {
        if (message == null && (this instanceof NullPointerException || this instanceof ClassCastException
                || this instanceof IndexOutOfBoundsException || this instanceof ArrayStoreException
                || this instanceof NegativeArraySizeException))
            throw Natives.unsupported("the message of an exception that the JVM may have thrown");
        return message;
    }

    public String getLocalizedMessage() { return getMessage(); }
    public Throwable getCause() { return cause; }
    public void printStackTrace() {}

    @Override public String toString() {
        String text = getLocalizedMessage();
        return text == null ? getClass().getName() : getClass().getName().concat(": ").concat(text);
    }
}
