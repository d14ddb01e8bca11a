package tvla3;

/** What the client sees of a result: a datum that is the same on both sides if the results agree. */
public final class Client {
    private Client() {}

    public static Datum identity(Object result) {
        return result instanceof Element ? ((Element) result).datum : content(result);
    }

    public static Datum content(Object result) {
        if (result == null)
            return null;
        return Natives.datum(describe(result));
    }

    public static Datum characters(Object result) {
        if (result == null)
            return null;
        return Natives.datum(result.text$());
    }

    /** The content of a set, whose order does not count. */
    public static Datum members(Object result) {
        if (!(result instanceof Iterable))
            return content(result);
        Member first = new Member(null, null);
        for (Object value : (Iterable<?>) result) {
            Text text = describe(value);
            Member before = first;
            while (before.next != null && Texts.compare(before.next.text, text) < 0)
                before = before.next;
            before.next = new Member(text, before.next);
        }
        Text text = Natives.literal("{");
        for (Member member = first.next; member != null; member = member.next)
            text = Natives.join(separate(text, member == first.next), member.text);
        return Natives.datum(Natives.join(text, Natives.literal("}")));
    }

    private static final class Member {
        final Text text;
        Member next;

        Member(Text text, Member next) {
            this.text = text;
            this.next = next;
        }
    }

    static Text describe(Object value) {
        if (value == null || value instanceof Element || value instanceof Integer || value instanceof Boolean)
            return Texts.of(value);
        if (value instanceof Number)
            return Natives.join(Texts.of(value), suffix(value));
        if (value instanceof Character)
            return quote(Texts.of(value));
        if (value instanceof CharSequence)
            return Natives.join(Natives.join(Natives.literal("\""), value.text$()), Natives.literal("\""));
        if (value instanceof ResultList)
            return ((ResultList) value).content();
        if (value instanceof Iterable)
            return describeAll((Iterable<?>) value);
        if (value instanceof java.util.Map.Entry)
            return describeEntry((java.util.Map.Entry<?, ?>) value);
        if (value instanceof java.util.Optional)
            return Natives.join(Natives.literal("Optional "), describe(((java.util.Optional<?>) value).orElse(null)));
        return describeArray(value);
    }

    /** Numbers of different classes are not equal, so they must not read the same. */
    private static Text suffix(Object number) {
        if (number instanceof Long) return Natives.literal("L");
        if (number instanceof Float) return Natives.literal("f");
        if (number instanceof Short) return Natives.literal("s");
        return number instanceof Byte ? Natives.literal("b") : Natives.literal("");
    }

    private static Text quote(Text character) {
        return Natives.join(Natives.join(Natives.literal("'"), character), Natives.literal("'"));
    }

    static Text separate(Text text, boolean isFirst) {
        return isFirst ? text : Natives.join(text, Natives.literal(", "));
    }

    private static Text describeAll(Iterable<?> values) {
        Text text = Natives.literal("[");
        boolean isFirst = true;
        for (Object value : values) {
            text = Natives.join(separate(text, isFirst), describe(value));
            isFirst = false;
        }
        return Natives.join(text, Natives.literal("]"));
    }

    private static Text describeEntry(java.util.Map.Entry<?, ?> entry) {
        return Natives.join(Natives.join(describe(entry.getKey()), Natives.literal("=")), describe(entry.getValue()));
    }

    private static Text describeArray(Object array) {
        int length = array.length$();
        if (length < 0)
            throw Natives.unsupported("a result that is an object of this class");
        Text text = Natives.literal("[");
        for (int i = 0; i < length; i++)
            text = Natives.join(separate(text, i == 0), describeElement(array, i));
        return Natives.join(text, Natives.literal("]"));
    }

    private static Text describeElement(Object array, int index) {
        if (array instanceof Object[]) return describe(((Object[]) array)[index]);
        if (array instanceof int[]) return Texts.of(((int[]) array)[index]);
        if (array instanceof long[]) return Natives.join(Texts.of(((long[]) array)[index]), Natives.literal("L"));
        if (array instanceof char[]) return quote(Texts.of(((char[]) array)[index]));
        if (array instanceof boolean[]) return Texts.of(((boolean[]) array)[index]);
        throw Natives.unsupported("a result that is an array of this type");
    }
}
