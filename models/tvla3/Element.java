package tvla3;

/** One of the client's elements. `==` sees its identity, and the comparisons only its key. */
public final class Element implements Comparable<Element> {
    Datum datum;

    private Element() {}

    @Override public boolean equals(Object other) { return other instanceof Element && Natives.ties(datum, ((Element) other).datum); }
    @Override public int compareTo(Element other) { return Natives.order(datum, other.datum); }
    @Override public int hashCode() { return Natives.hash(datum, datum); }
    @Override public String toString() { return String.of(text$()); }
    @Override public Text text$() { return Natives.text(datum); }
}
