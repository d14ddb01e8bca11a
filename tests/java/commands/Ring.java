/** A queue in an array that grows and shrinks. The test puts a condition in the place of a word. */
public class Ring {
    private Object[] items = new Object[8];
    private int first, size, shrinks;

    private void resize(int capacity) {
        Object[] moved = new Object[capacity];
        for (int i = 0; i < size; i++)
            moved[i] = items[(first + i) % items.length];
        if (BUG)
            moved[1] = moved[2];
        items = moved;
        first = 0;
    }

    public void addLast(Object item) {
        if (size == items.length)
            resize(2 * size);
        items[(first + size++) % items.length] = item;
    }

    public Object removeFirst() {
        if (size == 0)
            return null;
        Object item = items[first];
        first = (first + 1) % items.length;
        if (--size < items.length / 4 && items.length > 8)
            resize(items.length / 2);
        return item;
    }

    public int size() {
        return size;
    }
}
