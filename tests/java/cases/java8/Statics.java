/** Static fields, the order in which classes are initialized, and enums. */
public class Statics {
    static int note(String text) { System.out.print(text + ";"); return text.length(); }

    interface Plain { int PLAIN = note("plain"); }
    interface First { int FIRST = note("first"); default int one() { return 1; } }
    interface Second extends Third { int SECOND = note("second"); default int two() { return 2; } }
    interface Third { int THIRD = note("third"); default int three() { return 3; } }
    static class Base { static int base = note("base"); static int get() { return base++; } }
    static class Derived extends Base implements Plain, First, Second { static final int CONSTANT = 5; static long own; static { own = note("derived"); } }
    static class Egg { static int egg = Hen.hen + 1; }
    static class Hen { static int hen = Egg.egg + 10; }

    enum Colour { RED, BLACK, GREEN }

    enum Operation {
        PLUS("+") { @Override int apply(int a, int b) { return a + b; } },
        TIMES("*") { @Override int apply(int a, int b) { return a * b; } };

        final String sign;
        Operation(String sign) { this.sign = sign; note(name()); }
        abstract int apply(int a, int b);
    }

    private static int objects = note("statics");
    private static final int[] SHARED = new int[2];
    private final int number = ++objects;
    private Colour colour = Colour.RED;
    { note("instance" + number); }

    public int share(int i) { return SHARED[0] += i + number; }
    public String paint(int i) { colour = Colour.values()[Math.abs(i) % 3]; return colour + colour.name() + colour.ordinal() + colour.compareTo(Colour.BLACK) + (colour == Colour.RED); }
    public int inherited() { return Derived.get() + Derived.base + Derived.CONSTANT + new Derived[1].length; }
    public long own() { return Derived.own += note("argument"); }
    public int create() { return new Derived().one(); }
    public int constant(boolean p) { return p ? Derived.PLAIN : Second.SECOND; }
    public int circle(boolean p) { return p ? Egg.egg : Hen.hen; }
    public String operate(boolean p, int a, int b) { Operation operation = p ? Operation.PLUS : Operation.TIMES; return operation.sign + operation.apply(a, b)  + operation.ordinal(); }

    public int choose() {
        switch (colour) {
        case GREEN: return 1;
        case RED: return 2;
        default: return 3;
        }
    }
}
