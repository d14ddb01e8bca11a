package tvla3;

/** Stands for the type of texts in the intermediate form. Null is the empty text. */
public final class Text {
    private Text() {}
}
