package java.lang;

import tvla3.*;

public final class Float extends Number implements Comparable<Float> {
    private final float value;

    public Float(float value) { this.value = value; }

    public static Float valueOf(float value) { return new Float(value); }
    public static String toString(float value) { return String.valueOf(value); }
    public static int compare(float a, float b) { return a < b ? -1 : a > b ? 1 : Integer.compare(Natives.bitsOf(a), Natives.bitsOf(b)); }
    public static int floatToRawIntBits(float value) { return Natives.bitsOf(value); }
    public static float intBitsToFloat(int bits) { return Natives.bitsAsFloat(bits); }

    @Override public int intValue() { return (int) value; }
    @Override public long longValue() { return (long) value; }
    @Override public float floatValue() { return value; }
    @Override public double doubleValue() { return value; }
    @Override public int hashCode() { return Natives.bitsOf(value); }
    @Override public int compareTo(Float other) { return compare(value, other.value); }
    @Override public boolean equals(Object other) { return other instanceof Float && compare(value, ((Float) other).value) == 0; }
    @Override public String toString() { return toString(value); }
    @Override public Text text$() { return Texts.of(value); }
}
