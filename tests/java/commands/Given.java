import java.util.Iterator;
import java.util.LinkedList;

/** The reference of test_java_commands, whose submissions are Mine.java with changes. */
public class Given<T> implements Iterable<T> {
    private final LinkedList<T> items = new LinkedList<>();
    private String name = "";

    public void push(T item) { items.push(item); }
    public T pop() { return items.poll(); }
    public int size() { return items.size(); }
    public void rename(String name) { this.name = name; }
    public boolean isNamed(String name) { return this.name.equals(name); }
    public int scale(int factor) { return 1; }
    public int scale(long factor) { return 2; }

    @Override public boolean equals(Object other) {
        return other instanceof Given && ((Given<?>) other).size() == size();
    }

    @Override public Iterator<T> iterator() {
        Iterator<T> inner = items.iterator();
        return new Iterator<T>() {
            @Override public boolean hasNext() { return inner.hasNext(); }
            @Override public T next() { return inner.hasNext() ? inner.next() : null; }
        };
    }
}
