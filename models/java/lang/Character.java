package java.lang;

import tvla3.*;

public final class Character implements java.io.Serializable, Comparable<Character> {
    private final char value;

    public Character(char value) { this.value = value; }

    private static native Character box(char value);
    public static Character valueOf(char value) { return box(value); }
    public static String toString(char value) { return String.valueOf(value); }
    public static String toString(int code) {
        if (code != (char) code)
            throw Natives.unsupported("a character that is no char");
        return toString((char) code);
    }

    public static int compare(char a, char b) { return a - b; }

    public char charValue() { return value; }
    @Override public int hashCode() { return value; }
    @Override public int compareTo(Character other) { return compare(value, other.value); }
    @Override public boolean equals(Object other) { return other instanceof Character && value == ((Character) other).value; }
    @Override public String toString() { return toString(value); }
    @Override public Text text$() { return Texts.of(value); }
}
