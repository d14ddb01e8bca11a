package tvla3;

/** The part of java.util.Formatter that containers use: %s, %d, %c, %b, %n and %%, with widths. */
public final class Formats {
    private Formats() {}

    public static Text format(String format, Object[] arguments) {
        Text text = Natives.literal("");
        int next = 0;
        for (int i = 0; i < format.length(); i++) {
            if (format.charAt(i) != '%') {
                text = Natives.join(text, Texts.of(format.charAt(i)));
                continue;
            }
            boolean alignsLeft = at(format, i + 1) == '-';
            int width = 0;
            for (i += alignsLeft ? 2 : 1; at(format, i) >= (width == 0 ? '1' : '0') && at(format, i) <= '9'; i++)
                width = 10 * width + at(format, i) - '0';
            char conversion = at(format, i);
            if ((conversion == 'n' || conversion == '%') && width == 0 && !alignsLeft) {
                text = Natives.join(text, Texts.of(conversion == 'n' ? '\n' : '%'));
                continue;
            }
            if (arguments == null || next == arguments.length || (alignsLeft && width == 0))
                throw Natives.unsupported("a format that does not fit its arguments");
            text = Natives.join(text, pad(convert(conversion, arguments[next++]), width, alignsLeft));
        }
        return text;
    }

    private static char at(String format, int position) {
        return position < format.length() ? format.charAt(position) : 0;
    }

    private static Text convert(char conversion, Object value) {
        if (conversion == 's' && !(value instanceof java.util.Formattable)
                || conversion == 'd' && (value == null || value instanceof Integer || value instanceof Long
                                         || value instanceof Short || value instanceof Byte)
                || conversion == 'c' && value instanceof Character
                || conversion == 'b' && value instanceof Boolean)
            return Texts.of(value);
        throw Natives.unsupported("this conversion in a format");
    }

    private static Text pad(Text text, int width, boolean alignsLeft) {
        while (Natives.length(text) < width)
            text = alignsLeft ? Natives.join(text, Texts.of(' ')) : Natives.join(Texts.of(' '), text);
        return text;
    }
}
