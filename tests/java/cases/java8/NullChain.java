import java.util.*;

/** A list as students write it. It leaves some methods to AbstractCollection, and does not expect null. */
public class NullChain<T extends Comparable<T>> extends AbstractCollection<T> {
    private class Node { T item; Node next; Node(T item, Node next) { this.item = item; this.next = next; } }

    private final Node header = new Node(null, null);
    private int size, changes;

    @Override public boolean add(T item) { header.next = insert(header.next, item); size++; changes++; return true; }
    public void push(T item) { header.next = new Node(item, header.next); size++; changes++; }
    private Node insert(Node at, T item) { if (at == null || item.compareTo(at.item) < 0) return new Node(item, at); at.next = insert(at.next, item); return at; }
    public T second() { return header.next.next.item; }
    public int slot(Integer i) { return (new int[3])[i]; }
    @Override public int size() { return size; }

    @Override public Iterator<T> iterator() {
        return new Iterator<T>() {
            private Node before, at = header;
            private int expected = changes;

            @Override public boolean hasNext() { return at.next != null; }

            @Override public T next() {
                if (expected != changes) throw new ConcurrentModificationException();
                if (!hasNext()) throw new NoSuchElementException();
                before = at;
                return (at = at.next).item;
            }

            @Override public void remove() {
                if (before == null) throw new IllegalStateException();
                before.next = at.next;
                at = before;
                before = null;
                size--;
                expected = ++changes;
            }
        };
    }
}
