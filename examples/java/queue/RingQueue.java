// expect: proved with --reference PlainQueue.java
import java.util.Iterator;
import java.util.NoSuchElementException;

/** Keeps only the rear of a ring: the front is the node after it. */
public class RingQueue<T> implements Iterable<T> {
    private static final class Node<T> {
        final T value;
        Node<T> next = this;

        Node(T value) {
            this.value = value;
        }
    }

    private Node<T> rear;
    private int count;

    public void enqueue(T value) {
        Node<T> node = new Node<>(value);
        if (rear != null) {
            node.next = rear.next;
            rear.next = node;
        }
        rear = node;
        count++;
    }

    public T dequeue() {
        Node<T> front = front();
        if (front == rear) {
            rear = null;
        } else {
            rear.next = front.next;
        }
        count--;
        return front.value;
    }

    public T peek() {
        return front().value;
    }

    public int size() {
        return count;
    }

    private Node<T> front() {
        if (rear == null) {
            throw new NoSuchElementException("Queue is empty");
        }
        return rear.next;
    }

    @Override
    public Iterator<T> iterator() {
        return new Iterator<T>() {
            Node<T> cursor = rear == null ? null : rear.next;

            public boolean hasNext() {
                return cursor != null;
            }

            public T next() {
                if (!hasNext()) {
                    throw new NoSuchElementException("Iterated past the rear");
                }
                T value = cursor.value;
                cursor = cursor == rear ? null : cursor.next;
                return value;
            }
        };
    }

    @Override
    public String toString() {
        String s = "<";
        for (T value : this) {
            s += value + ";";
        }
        return s + ">";
    }
}
