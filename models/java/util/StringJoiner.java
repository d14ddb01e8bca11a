package java.util;

import tvla3.*;

public final class StringJoiner {
    private final Text delimiter, suffix;
    private Text text;
    private boolean isEmpty = true;

    public StringJoiner(CharSequence delimiter) { this(delimiter, "", ""); }

    public StringJoiner(CharSequence delimiter, CharSequence prefix, CharSequence suffix) {
        this.delimiter = Objects.requireNonNull(delimiter).text$();
        this.suffix = Objects.requireNonNull(suffix).text$();
        text = Objects.requireNonNull(prefix).text$();
    }

    public StringJoiner add(CharSequence part) {
        Text added = Texts.of(part);
        text = Natives.join(isEmpty ? text : Natives.join(text, delimiter), added);
        isEmpty = false;
        return this;
    }

    public int length() { return Natives.length(text$()); }
    @Override public Text text$() { return Natives.join(text, suffix); }
    @Override public String toString() { return String.of(text$()); }
}
