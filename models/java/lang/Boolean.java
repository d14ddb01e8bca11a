package java.lang;

import tvla3.*;

public final class Boolean implements java.io.Serializable, Comparable<Boolean> {
    private final boolean value;

    public Boolean(boolean value) { this.value = value; }

    private static native Boolean box(boolean value);
    public static Boolean valueOf(boolean value) { return box(value); }
    public static String toString(boolean value) { return String.valueOf(value); }
    public static int compare(boolean a, boolean b) { return a == b ? 0 : a ? 1 : -1; }
    public static Boolean TRUE() { return box(true); }
    public static Boolean FALSE() { return box(false); }

    public boolean booleanValue() { return value; }
    @Override public int hashCode() { return value ? 1231 : 1237; }
    @Override public int compareTo(Boolean other) { return compare(value, other.value); }
    @Override public boolean equals(Object other) { return other instanceof Boolean && value == ((Boolean) other).value; }
    @Override public String toString() { return toString(value); }
    @Override public Text text$() { return Texts.of(value); }
}
