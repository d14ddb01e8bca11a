package java.lang;

import tvla3.*;

public final class Double extends Number implements Comparable<Double> {
    private final double value;

    public Double(double value) { this.value = value; }

    public static Double valueOf(double value) { return new Double(value); }
    public static String toString(double value) { return String.valueOf(value); }
    public static int compare(double a, double b) { return a < b ? -1 : a > b ? 1 : Long.compare(Natives.bitsOf(a), Natives.bitsOf(b)); }
    public static long doubleToRawLongBits(double value) { return Natives.bitsOf(value); }
    public static double longBitsToDouble(long bits) { return Natives.bitsAsDouble(bits); }

    @Override public int intValue() { return (int) value; }
    @Override public long longValue() { return (long) value; }
    @Override public float floatValue() { return (float) value; }
    @Override public double doubleValue() { return value; }
    @Override public int hashCode() { return Long.valueOf(Natives.bitsOf(value)).hashCode(); }
    @Override public int compareTo(Double other) { return compare(value, other.value); }
    @Override public boolean equals(Object other) { return other instanceof Double && compare(value, ((Double) other).value) == 0; }
    @Override public String toString() { return toString(value); }
    @Override public Text text$() { return Texts.of(value); }
}
