import java.util.*;

/** An append-only sequence, except that its fail-fast iterator can remove. */
public class DoubleChain<E> implements Iterable<E> {
    private static class Node<E> {
        E e;
        Node<E> prev, next;
    }

    private final Node<E> ring = new Node<>();
    private int version;

    { ring.prev = ring.next = ring; }

    public void append(E e) {
        Node<E> n = new Node<>();
        n.e = e;
        n.prev = ring.prev;
        n.next = ring;
        ring.prev = ring.prev.next = n;
        version++;
    }

    public int removeEvery(E e) {
        int removed = 0;
        for (Iterator<E> it = iterator(); it.hasNext(); ) {
            if (Objects.equals(it.next(), e)) {
                it.remove();
                removed++;
            }
        }
        return removed;
    }

    public Iterator<E> iterator() { return new Cursor(); }

    private class Cursor implements Iterator<E> {
        Node<E> coming = ring.next, given;
        int seen = version;

        public boolean hasNext() { return seen != version || coming != ring; }

        public E next() {
            if (seen != version) throw new ConcurrentModificationException();
            if (coming == ring) throw new NoSuchElementException();
            given = coming;
            coming = coming.next;
            return given.e;
        }

        public void remove() {
            if (seen != version) throw new ConcurrentModificationException();
            if (given == null) throw new IllegalStateException("call next() first");
            given.prev.next = coming;
            coming.prev = given.prev;
            given = null;
            seen = ++version;
        }
    }
}
