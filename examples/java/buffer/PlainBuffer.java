import java.util.NoSuchElementException;

/** A linked queue that also lets one push back at the front and look at any position. */
public class PlainBuffer<T> {
    private class Node {
        final T item;
        Node next;

        Node(T item, Node next) {
            this.item = item;
            this.next = next;
        }
    }

    private Node first, last;
    private int n;

    public void addFirst(T item) {
        first = new Node(item, first);
        if (n++ == 0) last = first;
    }

    public void addLast(T item) {
        Node node = new Node(item, null);
        if (n++ == 0) first = node;
        else last.next = node;
        last = node;
    }

    public T removeFirst() {
        if (n == 0) throw new NoSuchElementException("empty");
        T item = first.item;
        first = first.next;
        if (--n == 0) last = null;
        return item;
    }

    public T get(int i) {
        if (i < 0 || i >= n) throw new IndexOutOfBoundsException(i);
        Node node = first;
        for (; i > 0; i--) node = node.next;
        return node.item;
    }

    public int size() { return n; }
}
