package java.lang;

import tvla3.*;

public final class Short extends Number implements Comparable<Short> {
    private final short value;

    public Short(short value) { this.value = value; }

    private static native Short box(short value);
    public static Short valueOf(short value) { return value >= -128 && value <= 127 ? box(value) : new Short(value); }
    public static String toString(short value) { return String.valueOf(value); }
    public static int compare(short a, short b) { return a - b; }

    @Override public int intValue() { return value; }
    @Override public long longValue() { return value; }
    @Override public float floatValue() { return value; }
    @Override public double doubleValue() { return value; }
    @Override public int hashCode() { return value; }
    @Override public int compareTo(Short other) { return compare(value, other.value); }
    @Override public boolean equals(Object other) { return other instanceof Short && value == ((Short) other).value; }
    @Override public String toString() { return toString(value); }
    @Override public Text text$() { return Texts.of(value); }
}
