package java.lang;

/** Newer JDKs report each of theirs to the flight recorder. */
public class Error extends Throwable {
    public Error() {}
    public Error(String message) { super(message); }
    public Error(Throwable cause) { super(cause); }
    public Error(String message, Throwable cause) { super(message, cause); }
}
