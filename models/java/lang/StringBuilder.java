package java.lang;

import tvla3.*;

public final class StringBuilder extends AbstractStringBuilder implements java.io.Serializable {
    public StringBuilder() {}
    public StringBuilder(String start) { text = start.text$(); }
    public StringBuilder(CharSequence start) { text = start.text$(); }

    public StringBuilder(int capacity) {
        if (capacity < 0)
            throw new NegativeArraySizeException();
    }

    public StringBuilder append(Object value) { add(Texts.of(value)); return this; }
    public StringBuilder append(String value) { add(Texts.of(value)); return this; }
    public StringBuilder append(CharSequence value) { add(Texts.of(value)); return this; }
    public StringBuilder append(boolean value) { add(Texts.of(value)); return this; }
    public StringBuilder append(char value) { add(Texts.of(value)); return this; }
    public StringBuilder append(int value) { add(Texts.of(value)); return this; }
    public StringBuilder append(long value) { add(Texts.of(value)); return this; }
    public StringBuilder append(float value) { add(Texts.of(value)); return this; }
    public StringBuilder append(double value) { add(Texts.of(value)); return this; }
    public StringBuilder append(char[] value) { add(Texts.of(value, 0, value.length)); return this; }

    public StringBuilder insert(int at, Object value) { splice(at, at, Texts.of(value)); return this; }
    public StringBuilder insert(int at, String value) { splice(at, at, Texts.of(value)); return this; }
    public StringBuilder insert(int at, char value) { splice(at, at, Texts.of(value)); return this; }
    public StringBuilder insert(int at, int value) { splice(at, at, Texts.of(value)); return this; }
    public StringBuilder replace(int start, int end, String value) { splice(start, Math.min(end, length()), value.text$()); return this; }
    public StringBuilder delete(int start, int end) { splice(start, Math.min(end, length()), null); return this; }
    public StringBuilder deleteCharAt(int at) { splice(at, at + 1, null); return this; }
    public StringBuilder reverse() { turnRound(); return this; }
}
