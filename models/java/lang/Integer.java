package java.lang;

import tvla3.*;

public final class Integer extends Number implements Comparable<Integer> {
    private final int value;

    public Integer(int value) { this.value = value; }

    private static native Integer box(int value);
    public static Integer valueOf(int value) { return box(value); }
    public static String toString(int value) { return String.valueOf(value); }
    public static int compare(int a, int b) { return a < b ? -1 : a == b ? 0 : 1; }

    @Override public int intValue() { return value; }
    @Override public long longValue() { return value; }
    @Override public float floatValue() { return value; }
    @Override public double doubleValue() { return value; }
    @Override public int hashCode() { return value; }
    @Override public int compareTo(Integer other) { return compare(value, other.value); }
    @Override public boolean equals(Object other) { return other instanceof Integer && value == ((Integer) other).value; }
    @Override public String toString() { return toString(value); }
    @Override public Text text$() { return Texts.of(value); }
}
