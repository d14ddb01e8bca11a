import java.util.*;

/** ArrayDeque and PriorityQueue. */
public class Queues<T> implements Iterable<T> {
    private final Deque<T> deque = new ArrayDeque<>(2);
    private final PriorityQueue<T> heap;

    public Queues() { heap = new PriorityQueue<>(); }
    public Queues(Comparator<T> order) { heap = new PriorityQueue<>(1, order); }

    public void addFirst(T item) { deque.push(item); heap.add(item); }
    public void addLast(T item) { deque.offer(item); heap.offer(item); }
    public Queues(Iterable<T> items) { this(); items.forEach(this::addLast); }
    public boolean removeIf(java.util.function.Predicate<T> test) { return deque.removeIf(test) & heap.removeIf(test.negate()); }
    public T[] toArray(T[] array) { return deque.toArray(array); }
    public T removeFirst() { return deque.pop(); }
    public T pollLast() { return deque.pollLast(); }
    public T least() { return heap.remove(); }
    public String remove(T item) { return "" + deque.removeLastOccurrence(item) + heap.remove(item) + heap.peek(); }
    @Override public Iterator<T> iterator() { return deque.iterator(); }
    public Iterator<T> backwards() { return deque.descendingIterator(); }
    public Iterator<T> heapOrder() { return heap.iterator(); }
    public Object[] toArray() { return deque.toArray(); }
    public Iterable<T> heapify() { return new PriorityQueue<>(deque); }
    @Override public String toString() { return deque + " " + heap + new ArrayDeque<>(heap).size(); }
}
