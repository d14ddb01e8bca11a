package tvla3;

/** The client's comparator: a total preorder that has nothing to do with the natural order. */
public final class Ranking implements java.util.Comparator<Object> {
    private Ranking() {}

    @Override public int compare(Object left, Object right) { return Natives.rank(datum(left), datum(right)); }

    private static Datum datum(Object value) {
        if (value instanceof ClientString)
            return ((ClientString) value).datum;
        if (value != null && !(value instanceof Element))
            throw Natives.unsupported("the client's comparator on what is none of its elements");
        return ((Element) value).datum;
    }
}
