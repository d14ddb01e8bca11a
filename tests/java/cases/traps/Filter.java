import java.util.Collection;
import java.util.function.Predicate;

public class Filter<T> {
    public boolean isBlank(String text) { return false; }
    public boolean hasLength(Object item) { return ((String) item).length() >= 0; }
    public boolean isLarge(Collection<T> items) { return false; }
    public boolean both(Predicate<T> test, T a, T b) { return test.test(a) && test.test(b); }
}
