package java.lang;

import tvla3.*;

/** What StringBuilder and StringBuffer share. */
abstract class AbstractStringBuilder implements CharSequence {
    Text text;

    @Override public Text text$() { return text; }
    @Override public String toString() { return String.of(text); }
    @Override public int length() { return Natives.length(text); }
    @Override public char charAt(int position) { return Texts.charAt(text, position); }
    @Override public CharSequence subSequence(int start, int end) { return substring(start, end); }
    public String substring(int start) { return substring(start, length()); }
    public String substring(int start, int end) { return String.of(Texts.slice(text, start, end)); }
    public int indexOf(String part) { return Texts.indexOf(text, part.text$(), 0); }
    public int lastIndexOf(String part) { return Texts.lastIndexOf(text, part.text$()); }
    public void setCharAt(int position, char c) { splice(position, position + 1, Texts.of(c)); }

    public void setLength(int length) {
        while (length() < length)
            add(Texts.of('\0'));
        text = Texts.slice(text, 0, length);
    }

    final void add(Text more) { text = Natives.join(text, more); }

    final void splice(int start, int end, Text middle) {
        if (start > end)
            throw new StringIndexOutOfBoundsException();
        text = Natives.join(Natives.join(Texts.slice(text, 0, start), middle), Texts.slice(text, end, length()));
    }

    final void turnRound() {
        Text turned = Natives.literal("");
        for (int i = length() - 1; i >= 0; i--) {
            if (charAt(i) >= 0xd800 && charAt(i) <= 0xdfff)
                throw Natives.unsupported("reversing a surrogate pair");
            turned = Natives.join(turned, Texts.of(charAt(i)));
        }
        text = turned;
    }
}
