package tvla3;

/**
 * What an ArrayList is to the prover, as long as it is only added to and then returned: the text of
 * its content. Any other use comes to a field of ArrayList, and a stand-in has none of those.
 */
public final class ResultList extends java.util.ArrayList<Object> {
    private Text text;
    private boolean hasElements;

    private ResultList() {}

    /** Takes the place of the constructors. */
    public void start(int capacity) {
        if (capacity < 0)
            throw new IllegalArgumentException();
        text = Natives.literal("[");
    }

    @Override public boolean add(Object value) {
        if (value != null && !(value instanceof Element || value instanceof String || value instanceof Integer))
            throw Natives.unsupported("an ArrayList of objects that may change");
        text = Natives.join(Client.separate(text, !hasElements), Client.describe(value));
        hasElements = true;
        return true;
    }

    Text content() { return Natives.join(text, Natives.literal("]")); }
}
