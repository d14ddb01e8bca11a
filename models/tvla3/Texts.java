package tvla3;

/** What strings and their builders do with texts. */
public final class Texts {
    private Texts() {}

    public static Text of(boolean value) { return value ? Natives.literal("true") : Natives.literal("false"); }
    public static Text of(char value) { return Natives.character(value); }
    public static Text of(int value) { return Natives.text(value); }
    public static Text of(long value) { return Natives.text(value); }
    public static Text of(float value) { return of((double) value); }
    public static Text of(Object value) { return value == null ? Natives.literal("null") : value.text$(); }

    public static Text of(double value) {
        if (value != (long) value || value == 0 || value <= -1e7 || value >= 1e7)
            throw Natives.unsupported("the digits of a floating-point number");
        return Natives.join(of((long) value), Natives.literal(".0"));
    }

    public static Text of(char[] characters, int start, int count) {
        if (start < 0 || count < 0 || start > characters.length - count)
            throw new StringIndexOutOfBoundsException();
        Text text = Natives.literal("");
        for (int i = start; i < start + count; i++)
            text = Natives.join(text, of(characters[i]));
        return text;
    }

    public static char charAt(Text text, int position) {
        if (position < 0 || position >= Natives.length(text))
            throw new StringIndexOutOfBoundsException();
        return Natives.characterAt(text, position);
    }

    public static Text slice(Text text, int start, int end) {
        if (start < 0 || start > end || end > Natives.length(text))
            throw new StringIndexOutOfBoundsException();
        Text part = Natives.literal("");
        for (int i = start; i < end; i++)
            part = Natives.join(part, of(Natives.characterAt(text, i)));
        return part;
    }

    public static int compare(Text left, Text right) {
        int leftLength = Natives.length(left), rightLength = Natives.length(right);
        for (int i = 0; i < leftLength && i < rightLength; i++) {
            int difference = Natives.characterAt(left, i) - Natives.characterAt(right, i);
            if (difference != 0)
                return difference;
        }
        return leftLength - rightLength;
    }

    public static boolean hasAt(Text text, Text part, int start) {
        int length = Natives.length(part);
        if (start < 0 || start > Natives.length(text) - length)
            return false;
        for (int i = 0; i < length; i++)
            if (Natives.characterAt(text, start + i) != Natives.characterAt(part, i))
                return false;
        return true;
    }

    public static int indexOf(Text text, Text part, int from) {
        for (int i = Math.min(Math.max(from, 0), Natives.length(text)); i <= Natives.length(text); i++)
            if (hasAt(text, part, i))
                return i;
        return -1;
    }

    public static int lastIndexOf(Text text, Text part) {
        int i = Natives.length(text);
        while (i >= 0 && !hasAt(text, part, i))
            i--;
        return i;
    }

    /** Moves the ASCII letters from `first` on by the distance. */
    public static Text changeCase(Text text, char first, int distance) {
        Text changed = Natives.literal("");
        for (int i = 0; i < Natives.length(text); i++) {
            char c = Natives.characterAt(text, i);
            if (c > 127)
                throw Natives.unsupported("the case of a letter outside ASCII");
            changed = Natives.join(changed, of(c >= first && c < first + 26 ? (char) (c + distance) : c));
        }
        return changed;
    }
}
