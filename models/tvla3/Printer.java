package tvla3;

/** The client's Consumer. */
public final class Printer implements java.util.function.Consumer<Object> {
    private Printer() {}

    @Override public void accept(Object value) {
        Natives.print(Natives.literal("accept("));
        Natives.print(Client.describe(value));
        Natives.print(Natives.literal(")"));
    }
}
