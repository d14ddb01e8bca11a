import java.util.Iterator;
import java.util.NoSuchElementException;

/** A first-in, first-out queue that can be walked with for-each. */
public class PlainQueue<E> implements Iterable<E> {
    private class Cell {
        E content;
        Cell behind;
    }

    private Cell front, back;
    private int length;

    public void enqueue(E e) {
        Cell c = new Cell();
        c.content = e;
        if (back == null) front = c;
        else back.behind = c;
        back = c;
        ++length;
    }

    public E dequeue() {
        E e = peek();
        if ((front = front.behind) == null) back = null;
        --length;
        return e;
    }

    public E peek() {
        if (length == 0) throw new NoSuchElementException("nothing is waiting");
        return front.content;
    }

    public int size() { return length; }

    @Override public Iterator<E> iterator() { return new Walker(); }

    private class Walker implements Iterator<E> {
        private Cell at = front;

        @Override public boolean hasNext() { return at != null; }

        @Override public E next() {
            if (at == null) throw new NoSuchElementException();
            E e = at.content;
            at = at.behind;
            return e;
        }
    }

    @Override public String toString() {
        StringBuilder out = new StringBuilder("<");
        for (E e : this) out.append(e).append(';');
        return out.append('>').toString();
    }
}
