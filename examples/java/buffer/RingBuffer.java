// expect: passed with --reference PlainBuffer.java
// A queue in an array that grows and wraps round.
import java.util.NoSuchElementException;

public class RingBuffer<T> {
    private static final int MIN_CAPACITY = 8;
    private static final double MIN_USAGE = 0.25;

    private T[] slots;
    private int start;
    private int used;

    @SuppressWarnings("unchecked")
    public RingBuffer() {
        slots = (T[]) new Object[MIN_CAPACITY];
    }

    public void addFirst(T item) {
        growIfFull();
        start = Math.floorMod(start - 1, slots.length);
        slots[start] = item;
        used++;
    }

    public void addLast(T item) {
        growIfFull();
        slots[(start + used++) % slots.length] = item;
    }

    public T removeFirst() {
        if (used == 0) {
            throw new NoSuchElementException("The buffer is empty.");
        }
        T item = slots[start];
        slots[start] = null;
        start = (start + 1) % slots.length;
        used--;
        if (slots.length > MIN_CAPACITY && (double) used / slots.length < MIN_USAGE) {
            resize(slots.length / 2);
        }
        return item;
    }

    public T get(int index) {
        if (index < 0 || index >= used) {
            throw new IndexOutOfBoundsException("No element " + index + " among " + used);
        }
        return slots[(start + index) % slots.length];
    }

    public int size() {
        return used;
    }

    private void growIfFull() {
        if (used == slots.length) {
            resize(slots.length << 1);
        }
    }

    @SuppressWarnings("unchecked")
    private void resize(int capacity) {
        T[] fresh = (T[]) new Object[capacity];
        int beforeWrap = Math.min(used, slots.length - start);
        System.arraycopy(slots, start, fresh, 0, beforeWrap);
        System.arraycopy(slots, 0, fresh, beforeWrap, used - beforeWrap);
        slots = fresh;
        start = 0;
    }
}
