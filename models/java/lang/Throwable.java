package java.lang;

import tvla3.*;

/** It has no stack trace, and what goes to standard error is not compared. */
public class Throwable implements java.io.Serializable {
    private final String message;
    private Throwable cause;
    private boolean hasCause;

    public Throwable() { message = null; }
    public Throwable(String message) { this.message = message; }
    public Throwable(Throwable cause) { this(cause == null ? null : cause.toString(), cause); }

    public Throwable(String message, Throwable cause) {
        this.message = message;
        this.cause = cause;
        hasCause = true;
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
    public final void addSuppressed(Throwable other) {
        if (other == this || other == null)
            throw Natives.unsupported("suppressing this exception");
    }

    public Throwable initCause(Throwable cause) {
        if (hasCause || cause == this)
            throw Natives.unsupported("this cause of an exception");
        this.cause = cause;
        hasCause = true;
        return this;
    }

    @Override public String toString() {
        String text = getLocalizedMessage();
        return text == null ? getClass().getName() : getClass().getName().concat(": ").concat(text);
    }
}
