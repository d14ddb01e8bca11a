// expect: refuted with --reference DoubleChain.java
// Bug: Iterator.remove of the last node leaves tail on it.
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.NoSuchElementException;

public class SingleChainBug<T> implements Iterable<T> {
    private Node head, tail;
    private long modCount = 0L;

    private class Node {
        T data;
        Node next;

        Node(T data) {
            this.data = data;
        }
    }

    public void append(T data) {
        Node node = new Node(data);
        if (head == null) {
            head = tail = node;
        } else {
            tail.next = node;
            tail = node;
        }
        modCount++;
    }

    public int removeEvery(T data) {
        int hits = 0;
        Iterator<T> iter = this.iterator();
        while (iter.hasNext()) {
            T candidate = iter.next();
            if (candidate == data || (candidate != null && candidate.equals(data))) {
                iter.remove();
                hits = hits + 1;
            }
        }
        return hits;
    }

    @Override
    public Iterator<T> iterator() {
        return new ForwardIterator();
    }

    private final class ForwardIterator implements Iterator<T> {
        private Node upcoming = head;
        private Node current = null;
        private Node previous = null;
        private boolean canRemove = false;
        private long expectedModCount = modCount;

        @Override
        public boolean hasNext() {
            return upcoming != null || expectedModCount != modCount;
        }

        @Override
        public T next() {
            checkUnchanged();
            if (upcoming == null) {
                throw new NoSuchElementException("No more elements");
            }
            previous = current;
            current = upcoming;
            upcoming = upcoming.next;
            canRemove = true;
            return current.data;
        }

        @Override
        public void remove() {
            checkUnchanged();
            if (!canRemove) {
                throw new IllegalStateException();
            }
            if (previous == null) {
                head = upcoming;
            } else {
                previous.next = upcoming;
            }
            current = previous;
            canRemove = false;
            modCount++;
            expectedModCount++;
        }

        private void checkUnchanged() {
            if (modCount != expectedModCount) {
                throw new ConcurrentModificationException("List changed during iteration");
            }
        }
    }
}
