import java.util.Iterator;

/**
 * A reference for the array deque of CS61B's project 1. A missing item is null. Its array is always
 * full, so it has no ring and no spare room to get wrong.
 */
@SuppressWarnings("unchecked")
public class ArrayDeque<T> implements Iterable<T> {
    private Object[] items = new Object[0];

    private void insert(int index, T item) {
        Object[] longer = new Object[items.length + 1];
        System.arraycopy(items, 0, longer, 0, index);
        longer[index] = item;
        System.arraycopy(items, index, longer, index + 1, items.length - index);
        items = longer;
    }

    private T delete(int index) {
        if (isEmpty())
            return null;
        T item = get(index);
        Object[] shorter = new Object[items.length - 1];
        System.arraycopy(items, 0, shorter, 0, index);
        System.arraycopy(items, index + 1, shorter, index, shorter.length - index);
        items = shorter;
        return item;
    }

    public void addFirst(T item) {
        insert(0, item);
    }

    public void addLast(T item) {
        insert(items.length, item);
    }

    public T removeFirst() {
        return delete(0);
    }

    public T removeLast() {
        return delete(items.length - 1);
    }

    public boolean isEmpty() {
        return items.length == 0;
    }

    public int size() {
        return items.length;
    }

    public T get(int index) {
        return index >= 0 && index < items.length ? (T) items[index] : null;
    }

    /** Each item is followed by a space, and the last by a line end too. */
    public void printDeque() {
        for (Object item : items)
            System.out.print(item + " ");
        System.out.println();
    }

    @Override public Iterator<T> iterator() {
        return new Cursor();
    }

    private final class Cursor implements Iterator<T> {
        private int index;

        @Override public boolean hasNext() {
            return index < items.length;
        }

        // The course does not say what happens past the end. This faults, which allows anything.
        @Override public T next() {
            return (T) items[index++];
        }
    }

    @Override public boolean equals(Object other) {
        if (!(other instanceof ArrayDeque) || ((ArrayDeque<?>) other).size() != size())
            return false;
        for (int i = 0; i < items.length; i++)
            if (!items[i].equals(((ArrayDeque<?>) other).items[i]))
                return false;
        return true;
    }
}
