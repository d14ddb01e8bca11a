import java.util.Iterator;

/** A reference for the linked deque of CS61B's project 1. A missing item is null. */
public class LinkedListDeque<T> implements Iterable<T> {
    private static final class Node<T> {
        T item;
        Node<T> before, after;
    }

    private Node<T> first, last;
    private int count;

    public void addFirst(T item) {
        Node<T> node = new Node<>();
        node.item = item;
        node.after = first;
        if (first == null)
            last = node;
        else
            first.before = node;
        first = node;
        count++;
    }

    public void addLast(T item) {
        Node<T> node = new Node<>();
        node.item = item;
        node.before = last;
        if (last == null)
            first = node;
        else
            last.after = node;
        last = node;
        count++;
    }

    public T removeFirst() {
        Node<T> node = first;
        if (node == null)
            return null;
        first = node.after;
        if (first == null)
            last = null;
        else
            first.before = null;
        count--;
        return node.item;
    }

    public T removeLast() {
        Node<T> node = last;
        if (node == null)
            return null;
        last = node.before;
        if (last == null)
            first = null;
        else
            last.after = null;
        count--;
        return node.item;
    }

    public boolean isEmpty() {
        return count == 0;
    }

    public int size() {
        return count;
    }

    public T get(int index) {
        if (index < 0 || index >= count)
            return null;
        Node<T> node = first;
        for (int i = 0; i < index; i++)
            node = node.after;
        return node.item;
    }

    public T getRecursive(int index) {
        return get(index);
    }

    /** Each item is followed by a space, and the last by a line end too. */
    public void printDeque() {
        for (Node<T> node = first; node != null; node = node.after)
            System.out.print(node.item + " ");
        System.out.println();
    }

    @Override public Iterator<T> iterator() {
        return new Cursor();
    }

    private final class Cursor implements Iterator<T> {
        private Node<T> ahead = first;

        @Override public boolean hasNext() {
            return ahead != null;
        }

        // The course does not say what happens past the end. This faults, which allows anything.
        @Override public T next() {
            T item = ahead.item;
            ahead = ahead.after;
            return item;
        }
    }

    @Override public boolean equals(Object other) {
        if (!(other instanceof LinkedListDeque) || ((LinkedListDeque<?>) other).count != count)
            return false;
        Node<?> theirs = ((LinkedListDeque<?>) other).first;
        for (Node<T> ours = first; ours != null; ours = ours.after, theirs = theirs.after)
            if (!ours.item.equals(theirs.item))
                return false;
        return true;
    }
}
