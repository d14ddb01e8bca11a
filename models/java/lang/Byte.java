package java.lang;

import tvla3.*;

public final class Byte extends Number implements Comparable<Byte> {
    private final byte value;

    public Byte(byte value) { this.value = value; }

    private static native Byte box(byte value);
    public static Byte valueOf(byte value) { return box(value); }
    public static String toString(byte value) { return String.valueOf(value); }
    public static int compare(byte a, byte b) { return a - b; }

    @Override public int intValue() { return value; }
    @Override public long longValue() { return value; }
    @Override public float floatValue() { return value; }
    @Override public double doubleValue() { return value; }
    @Override public int hashCode() { return value; }
    @Override public int compareTo(Byte other) { return compare(value, other.value); }
    @Override public boolean equals(Object other) { return other instanceof Byte && value == ((Byte) other).value; }
    @Override public String toString() { return toString(value); }
    @Override public Text text$() { return Texts.of(value); }
}
