import java.util.Iterator;

public class Mine<T> implements Iterable<T> {
    private class Node {
        T item;
        Node next;
    }

    private Node top;
    private final int[] count = {0, 7};
    private String name = "";

    public void push(T item) {
        Node node = new Node();
        node.item = item;
        node.next = top;
        top = node;
        count[0]++;
    }

    public T pop() {
        if (top == null)
            return null;
        T item = top.item;
        top = top.next;
        count[0]--;
        return item;
    }

    public int size() { return count[0]; }
    public void rename(String name) { this.name = name; }
    public boolean isNamed(String name) { return this.name.equals(name); }
    public int scale(int factor) { return 1; }
    public int scale(long factor) { return 2; }

    @Override public boolean equals(Object other) {
        return other instanceof Mine && ((Mine<?>) other).size() == size();
    }

    @Override public Iterator<T> iterator() {
        return new Iterator<T>() {
            private Node ahead = top;

            @Override public boolean hasNext() { return ahead != null; }

            @Override public T next() {
                Node node = ahead;
                ahead = node == null ? null : node.next;
                return node == null ? null : node.item;
            }
        };
    }
    // MORE
}
