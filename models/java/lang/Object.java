package java.lang;

import tvla3.*;

/** The front end writes the native methods for each class. */
public class Object {
    public Object() {}

    public native Class<?> getClass();
    /** Of an array; -1 for any other object. */
    public native int length$();
    /** A new array of the same class as this one. */
    public native Object newArray$(int length);
    /** A new object with the same fields, or null if this one is not Cloneable. */
    public native Object copy$();

    public boolean equals(Object other) { return this == other; }
    public int hashCode() { throw Natives.unsupported("the hash code of an object's identity"); }
    public String toString() { throw Natives.unsupported("the toString of Object"); }

    /** Its toString, without the string. */
    public Text text$() {
        String string = toString();
        return string == null ? Natives.literal("null") : string.text$();
    }

    protected Object clone() throws CloneNotSupportedException {
        int length = length$();
        Object copy = length < 0 ? copy$() : newArray$(length);
        if (copy == null)
            throw new CloneNotSupportedException();
        if (length >= 0)
            System.arraycopy(this, 0, copy, 0, length);
        return copy;
    }
}
