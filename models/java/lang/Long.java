package java.lang;

import tvla3.*;

public final class Long extends Number implements Comparable<Long> {
    private final long value;

    public Long(long value) { this.value = value; }

    private static native Long box(long value);
    public static Long valueOf(long value) { return box(value); }
    public static String toString(long value) { return String.valueOf(value); }
    public static int compare(long a, long b) { return a < b ? -1 : a == b ? 0 : 1; }

    @Override public int intValue() { return (int) value; }
    @Override public long longValue() { return value; }
    @Override public float floatValue() { return value; }
    @Override public double doubleValue() { return value; }
    @Override public int hashCode() { return (int) (value ^ value >>> 32); }
    @Override public int compareTo(Long other) { return compare(value, other.value); }
    @Override public boolean equals(Object other) { return other instanceof Long && value == ((Long) other).value; }
    @Override public String toString() { return toString(value); }
    @Override public Text text$() { return Texts.of(value); }
}
