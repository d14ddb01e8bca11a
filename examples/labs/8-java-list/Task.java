import java.util.Iterator;
import java.util.NoSuchElementException;

/** The reference: a list that is walked to its end whenever an item is added or counted. */
public class Task<T> implements Iterable<T> {
    private static class Node<T> {
        T item;
        Node<T> next;
    }

    private final Node<T> header = new Node<>();

    public void add(T item) {
        Node<T> last = header;
        while (last.next != null)
            last = last.next;
        last.next = new Node<>();
        last.next.item = item;
    }

    /** Removes the first item that equals this one, and returns whether there was one. */
    public boolean remove(T item) {
        for (Node<T> before = header; before.next != null; before = before.next)
            if (before.next.item.equals(item)) {
                before.next = before.next.next;
                return true;
            }
        return false;
    }

    public int size() {
        int size = 0;
        for (Node<T> node = header.next; node != null; node = node.next)
            size++;
        return size;
    }

    @Override
    public Iterator<T> iterator() {
        return new Iterator<T>() {
            private Node<T> at = header;
            private Node<T> before; // null unless `at` may be removed

            @Override
            public boolean hasNext() {
                return at.next != null;
            }

            @Override
            public T next() {
                if (at.next == null)
                    throw new NoSuchElementException();
                before = at;
                at = at.next;
                return at.item;
            }

            @Override
            public void remove() {
                if (before == null)
                    throw new IllegalStateException();
                before.next = at.next;
                at = before;
                before = null;
            }
        };
    }
}
