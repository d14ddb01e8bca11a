// expect: proved with --reference PlainJobs.java
// A priority queue with a header node, which searches through a lambda.
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Predicate;

public class LambdaJobs<T> {
    private static final class Node<T> {
        private final T payload;
        private Node<T> next;

        private Node(T payload, Node<T> next) {
            this.payload = payload;
            this.next = next;
        }
    }

    private final Node<T> anchor = new Node<>(null, null);
    private final Comparator<? super T> comparator;

    public LambdaJobs(Comparator<? super T> comparator) {
        this.comparator = Objects.requireNonNull(comparator, "comparator");
    }

    public synchronized void offer(T item) {
        Node<T> last = skipWhile(queued -> comparator.compare(queued, item) <= 0);
        last.next = new Node<>(item, last.next);
    }

    public synchronized T peek() {
        return anchor.next != null ? anchor.next.payload : null;
    }

    public synchronized T poll() {
        Node<T> first = anchor.next;
        if (first == null) {
            return null;
        }
        anchor.next = first.next;
        return first.payload;
    }

    public synchronized int countAhead(T item) {
        int ahead = 0;
        for (Node<T> n = anchor.next; n != null; n = n.next) {
            if (comparator.compare(item, n.payload) < 0) {
                break;
            }
            ahead++;
        }
        return ahead;
    }

    /** The last node of the longest prefix that passes the test, or the anchor. */
    private Node<T> skipWhile(Predicate<T> test) {
        Node<T> n = anchor;
        while (n.next != null && test.test(n.next.payload)) {
            n = n.next;
        }
        return n;
    }
}
