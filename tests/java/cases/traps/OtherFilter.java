// expect: unknown with --reference Filter.java --method isBlank
// expect: unknown with --reference Filter.java --method hasLength
// says: a test for the class of what the client has
// expect: unknown with --reference Filter.java --method isLarge
// expect: refuted with --reference Filter.java --method both
// says: both(like(d1), d1, d2)
// Each method differs from the reference's. Only a real client has arguments that show the first three.
import java.util.Collection;
import java.util.function.Predicate;

public class OtherFilter<T> {
    public boolean isBlank(String text) { return text == ""; }
    public boolean hasLength(Object item) { return ((String) item).length() > 0; }
    public boolean isLarge(Collection<T> items) { return items.size() > 100; }
    public boolean both(Predicate<T> test, T a, T b) { return test.test(a) && (a.equals(b) || test.test(b)); }
}
