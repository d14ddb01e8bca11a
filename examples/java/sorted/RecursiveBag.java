import java.util.NoSuchElementException;

/** A sorted bag, written recursively. */
public class RecursiveBag<T extends Comparable<T>> {
    private class Node {
        T key;
        Node next;

        Node(T key, Node next) {
            this.key = key;
            this.next = next;
        }
    }

    private Node smallest;

    public void insert(T key) { smallest = insert(smallest, key); }

    private Node insert(Node n, T key) {
        if (n == null || key.compareTo(n.key) < 0) return new Node(key, n);
        n.next = insert(n.next, key);
        return n;
    }

    public boolean contains(T key) { return contains(smallest, key); }

    private boolean contains(Node n, T key) {
        return n != null && (key.compareTo(n.key) == 0 || contains(n.next, key));
    }

    public T removeMin() {
        if (smallest == null) throw new NoSuchElementException("removeMin on an empty bag");
        T key = smallest.key;
        smallest = smallest.next;
        return key;
    }

    public T max() {
        if (smallest == null) throw new NoSuchElementException("max on an empty bag");
        Node n = smallest;
        while (n.next != null) n = n.next;
        return n.key;
    }
}
