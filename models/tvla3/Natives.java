package tvla3;

/** The front end writes a statement of the intermediate form for each call of these. */
public final class Natives {
    private Natives() {}

    /** The arguments of these two must be string literals. */
    public static native Text literal(String characters);
    public static native Error unsupported(String construct);

    public static native Text text(boolean value);
    public static native Text text(int value);
    public static native Text text(long value);
    public static native Text text(Datum item);
    public static native Text character(char value);
    public static native Text spelling(Datum item);
    public static native Text join(Text left, Text right);
    public static native int length(Text text);
    /** The position must lie within the text. */
    public static native char characterAt(Text text, int position);
    public static native Datum datum(Text text);
    public static native void print(Text text);

    public static native boolean ties(Datum left, Datum right);
    public static native boolean alike(Datum left, Datum right);
    public static native int order(Datum left, Datum right);
    public static native int rank(Datum left, Datum right);
    public static native int spellingOrder(Datum left, Datum right);
    public static native int hash(Datum item, Datum again);

    public static native long bitsOf(double value);
    public static native double bitsAsDouble(long bits);
    public static native int bitsOf(float value);
    public static native float bitsAsFloat(int bits);

    public static native boolean passesNulls();
}
