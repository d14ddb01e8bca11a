package java.lang;

import tvla3.*;

public final class StringBuffer extends AbstractStringBuilder implements java.io.Serializable {
    public StringBuffer() {}
    public StringBuffer(String start) { text = start.text$(); }
    public StringBuffer(CharSequence start) { text = start.text$(); }

    public StringBuffer(int capacity) {
        if (capacity < 0)
            throw new NegativeArraySizeException();
    }

    public StringBuffer append(Object value) { add(Texts.of(value)); return this; }
    public StringBuffer append(String value) { add(Texts.of(value)); return this; }
    public StringBuffer append(CharSequence value) { add(Texts.of(value)); return this; }
    public StringBuffer append(boolean value) { add(Texts.of(value)); return this; }
    public StringBuffer append(char value) { add(Texts.of(value)); return this; }
    public StringBuffer append(int value) { add(Texts.of(value)); return this; }
    public StringBuffer append(long value) { add(Texts.of(value)); return this; }
    public StringBuffer append(float value) { add(Texts.of(value)); return this; }
    public StringBuffer append(double value) { add(Texts.of(value)); return this; }
    public StringBuffer append(char[] value) { add(Texts.of(value, 0, value.length)); return this; }

    public StringBuffer delete(int start, int end) { splice(start, Math.min(end, length()), null); return this; }
    public StringBuffer deleteCharAt(int at) { splice(at, at + 1, null); return this; }
    public StringBuffer reverse() { turnRound(); return this; }
}
