package tvla3;

/** A string that the client passes. It is an element too, so two compare without their characters. */
public final class ClientString extends String {
    Datum datum;

    private ClientString() {}

    /** Comes before `value == literal`. */
    public static void ruleOut(Object value, String literal) {
        if (value instanceof ClientString && literal.equals(value))
            throw Natives.unsupported("== on a string of the client and an equal literal");
    }

    @Override public Text text$() { return Natives.spelling(datum); }

    @Override public boolean equals(Object other) {
        return other instanceof ClientString ? Natives.ties(datum, ((ClientString) other).datum) : super.equals(other);
    }

    @Override public int compareTo(String other) {
        return other instanceof ClientString ? Natives.spellingOrder(datum, ((ClientString) other).datum) : super.compareTo(other);
    }
}
