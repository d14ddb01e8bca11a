package java.io;

import tvla3.*;

/** System.out, and System.err, which is not compared. */
public final class PrintStream {
    private boolean isCompared;

    private PrintStream() {}

    public static native PrintStream box(boolean isCompared);

    private void write(Text text) {
        if (isCompared)
            Natives.print(text);
    }

    public void flush() {}
    public void println() { write(Natives.literal("\n")); }
    public PrintStream format(String format, Object... arguments) { write(Formats.format(format, arguments)); return this; }
    public PrintStream printf(String format, Object... arguments) { return format(format, arguments); }

    public void print(Object value) { write(Texts.of(value)); }
    public void print(String value) { write(Texts.of(value)); }
    public void print(boolean value) { write(Texts.of(value)); }
    public void print(char value) { write(Texts.of(value)); }
    public void print(int value) { write(Texts.of(value)); }
    public void print(long value) { write(Texts.of(value)); }
    public void print(float value) { write(Texts.of(value)); }
    public void print(double value) { write(Texts.of(value)); }

    public void println(Object value) { print(value); println(); }
    public void println(String value) { print(value); println(); }
    public void println(boolean value) { print(value); println(); }
    public void println(char value) { print(value); println(); }
    public void println(int value) { print(value); println(); }
    public void println(long value) { print(value); println(); }
    public void println(float value) { print(value); println(); }
    public void println(double value) { print(value); println(); }
}
