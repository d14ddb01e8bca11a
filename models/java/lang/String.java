package java.lang;

import tvla3.*;

/** A literal is a box, and any other string an object. Methods return `this` where the JDK's do. */
public class String implements java.io.Serializable, Comparable<String>, CharSequence {
    private Text text;

    public String() {}
    public String(String original) { text = original.text$(); }
    public String(StringBuilder builder) { text = builder.text$(); }
    public String(char[] characters) { text = Texts.of(characters, 0, characters.length); }
    public String(char[] characters, int start, int count) { text = Texts.of(characters, start, count); }

    public static String of(Text text) {
        String string = new String();
        string.text = text;
        return string;
    }

    public static String valueOf(Object value) { return value == null ? "null" : value.toString(); }
    public static String valueOf(boolean value) { return value ? "true" : "false"; }
    public static String valueOf(char value) { return of(Texts.of(value)); }
    public static String valueOf(int value) { return of(Texts.of(value)); }
    public static String valueOf(long value) { return of(Texts.of(value)); }
    public static String valueOf(float value) { return of(Texts.of(value)); }
    public static String valueOf(double value) { return of(Texts.of(value)); }
    public static String valueOf(char[] characters) { return new String(characters); }
    public static String format(String format, Object... arguments) { return of(Formats.format(format, arguments)); }

    public static String join(CharSequence delimiter, CharSequence... parts) {
        java.util.StringJoiner joiner = new java.util.StringJoiner(delimiter);
        for (CharSequence part : parts)
            joiner.add(part);
        return joiner.toString();
    }

    public static String join(CharSequence delimiter, Iterable<? extends CharSequence> parts) {
        java.util.StringJoiner joiner = new java.util.StringJoiner(delimiter);
        for (CharSequence part : parts)
            joiner.add(part);
        return joiner.toString();
    }

    @Override public Text text$() { return text; }
    @Override public String toString() { return this; }
    @Override public int length() { return Natives.length(text$()); }
    public boolean isEmpty() { return length() == 0; }
    @Override public char charAt(int position) { return Texts.charAt(text$(), position); }
    @Override public int compareTo(String other) { return Texts.compare(text$(), other.text$()); }
    @Override public boolean equals(Object other) { return other instanceof String && Texts.compare(text$(), other.text$()) == 0; }
    public int compareToIgnoreCase(String other) { return toLowerCase().compareTo(other.toLowerCase()); }
    public boolean equalsIgnoreCase(String other) { return other != null && compareToIgnoreCase(other) == 0; }

    @Override public int hashCode() {
        int hash = 0;
        for (int i = 0; i < length(); i++)
            hash = 31 * hash + charAt(i);
        return hash;
    }

    public boolean startsWith(String part) { return Texts.hasAt(text$(), part.text$(), 0); }
    public boolean endsWith(String part) { return Texts.hasAt(text$(), part.text$(), length() - part.length()); }
    public boolean contains(CharSequence part) { return indexOf(part.toString()) >= 0; }
    public int indexOf(String part) { return indexOf(part, 0); }
    public int indexOf(String part, int from) { return Texts.indexOf(text$(), part.text$(), from); }
    public int lastIndexOf(String part) { return Texts.lastIndexOf(text$(), part.text$()); }

    public int indexOf(int character) { return indexOf(character, 0); }
    public int indexOf(int character, int from) { return indexOf(Character.toString(character), from); }
    public int lastIndexOf(int character) { return lastIndexOf(Character.toString(character)); }

    public String concat(String other) { return other.isEmpty() ? this : of(Natives.join(text$(), other.text$())); }
    public String substring(int start) { return substring(start, length()); }
    @Override public CharSequence subSequence(int start, int end) { return substring(start, end); }
    public String toLowerCase() { return changed(Texts.changeCase(text$(), 'A', 'a' - 'A')); }
    public String toUpperCase() { return changed(Texts.changeCase(text$(), 'a', 'A' - 'a')); }

    public String substring(int start, int end) {
        Text part = Texts.slice(text$(), start, end);
        return end - start == length() ? this : start == end ? "" : of(part);
    }

    public String replace(char old, char now) { return old == now ? this : replace(valueOf(old), valueOf(now)); }

    public String replace(CharSequence old, CharSequence now) {
        String part = old.toString(), other = now.toString();
        if (part.isEmpty())
            throw Natives.unsupported("replacing the empty string");
        StringBuilder all = new StringBuilder();
        int done = 0;
        for (int at = indexOf(part); at >= 0; done = at + part.length(), at = indexOf(part, done))
            all.append(substring(done, at)).append(other);
        return done == 0 ? this : all.append(substring(done)).toString();
    }

    public String trim() {
        int start = 0, end = length();
        while (start < end && charAt(start) <= ' ')
            start++;
        while (start < end && charAt(end - 1) <= ' ')
            end--;
        return substring(start, end);
    }

    public String repeat(int count) {
        if (count < 0)
            throw new IllegalArgumentException("count is negative: ".concat(valueOf(count)));
        Text all = Natives.literal("");
        for (int i = 0; i < count; i++)
            all = Natives.join(all, text$());
        return count == 1 ? this : Natives.length(all) == 0 ? "" : of(all);
    }

    public char[] toCharArray() {
        char[] characters = new char[length()];
        for (int i = 0; i < characters.length; i++)
            characters[i] = charAt(i);
        return characters;
    }

    private String changed(Text other) { return Texts.compare(text$(), other) == 0 ? this : of(other); }
}
