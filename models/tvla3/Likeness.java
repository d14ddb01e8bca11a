package tvla3;

/** The client's predicate. It holds of the elements that are like one, in an equivalence that is left open. */
public final class Likeness implements java.util.function.Predicate<Object> {
    private Datum datum;

    private Likeness() {}

    @Override public boolean test(Object value) {
        if (!(value instanceof Element))
            throw Natives.unsupported("the client's predicate on what is none of its elements");
        return Natives.alike(((Element) value).datum, datum);
    }
}
