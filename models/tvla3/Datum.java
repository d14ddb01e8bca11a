package tvla3;

/** Stands for the type of the client's data in the intermediate form. */
public final class Datum {
    private Datum() {}
}
