import java.util.Iterator;
import java.util.NoSuchElementException;

/** What java.util.LinkedList does, said as plainly as possible: no count, and no pointers back. */
public class Plain<E> implements Iterable<E> {
    private static class Node<E> {
        E item;
        Node<E> next;

        Node(E item, Node<E> next) {
            this.item = item;
            this.next = next;
        }
    }

    /** The node before the first. */
    private final Node<E> start = new Node<>(null, null);

    public boolean isEmpty() { return start.next == null; }

    public void clear() { start.next = null; }

    public int size() {
        int count = 0;
        for (Node<E> n = start.next; n != null; n = n.next) count++;
        return count;
    }

    // The front

    public void addFirst(E e) { start.next = new Node<>(e, start.next); }

    public boolean offerFirst(E e) { addFirst(e); return true; }

    public void push(E e) { addFirst(e); }

    public E peekFirst() { return isEmpty() ? null : start.next.item; }

    public E peek() { return peekFirst(); }

    public E getFirst() { requireSome(); return peekFirst(); }

    public E element() { return getFirst(); }

    public E pollFirst() { return isEmpty() ? null : removeAfter(start); }

    public E poll() { return pollFirst(); }

    public E removeFirst() { requireSome(); return pollFirst(); }

    public E remove() { return removeFirst(); }

    public E pop() { return removeFirst(); }

    // The back

    public void addLast(E e) { last().next = new Node<>(e, null); }

    public boolean add(E e) { addLast(e); return true; }

    public boolean offer(E e) { return add(e); }

    public boolean offerLast(E e) { return add(e); }

    public E peekLast() { return isEmpty() ? null : last().item; }

    public E getLast() { requireSome(); return peekLast(); }

    public E pollLast() {
        if (isEmpty()) return null;
        Node<E> before = start;
        while (before.next.next != null) before = before.next;
        return removeAfter(before);
    }

    public E removeLast() { requireSome(); return pollLast(); }

    // By position

    public E get(int index) { return at(index).item; }

    public E set(int index, E e) {
        Node<E> n = at(index);
        E old = n.item;
        n.item = e;
        return old;
    }

    public void add(int index, E e) {
        Node<E> before = before(index);
        before.next = new Node<>(e, before.next);
    }

    public E remove(int index) {
        Node<E> before = before(index);
        if (before.next == null) throw new IndexOutOfBoundsException();
        return removeAfter(before);
    }

    // By value

    public int indexOf(Object o) {
        int index = 0;
        for (Node<E> n = start.next; n != null; n = n.next, index++)
            if (o.equals(n.item)) return index;
        return -1;
    }

    public boolean contains(Object o) { return indexOf(o) >= 0; }

    public boolean remove(Object o) {
        for (Node<E> before = start; before.next != null; before = before.next)
            if (o.equals(before.next.item)) {
                removeAfter(before);
                return true;
            }
        return false;
    }

    public boolean removeFirstOccurrence(Object o) { return remove(o); }

    // All of it

    @Override
    public Iterator<E> iterator() {
        return new Iterator<E>() {
            /** The node whose item was given last, and the one before it unless that is removed. */
            private Node<E> given = start, before;

            @Override
            public boolean hasNext() { return given.next != null; }

            @Override
            public E next() {
                if (!hasNext()) throw new NoSuchElementException();
                before = given;
                given = given.next;
                return given.item;
            }

            @Override
            public void remove() {
                if (before == null) throw new IllegalStateException();
                removeAfter(before);
                given = before;
                before = null;
            }
        };
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("[");
        for (Node<E> n = start.next; n != null; n = n.next)
            text.append(n.item).append(n.next == null ? "" : ", ");
        return text.append(']').toString();
    }

    private void requireSome() {
        if (isEmpty()) throw new NoSuchElementException();
    }

    private E removeAfter(Node<E> before) {
        E item = before.next.item;
        before.next = before.next.next;
        return item;
    }

    private Node<E> last() {
        Node<E> n = start;
        while (n.next != null) n = n.next;
        return n;
    }

    private Node<E> before(int index) {
        Node<E> n = start;
        for (int i = 0; i < index && n != null; i++) n = n.next;
        if (index < 0 || n == null) throw new IndexOutOfBoundsException();
        return n;
    }

    private Node<E> at(int index) {
        Node<E> n = before(index).next;
        if (n == null) throw new IndexOutOfBoundsException();
        return n;
    }
}
