// expect: refuted with --reference Task.java
import java.util.Iterator;
import java.util.NoSuchElementException;

/** A doubly linked list that knows its last node and its size. */
class Chain<T> implements Iterable<T> {
    private class Link {
        T item;
        Link back, forward;
    }

    private Link first, last;
    private int size;

    public void add(T item) {
        Link link = new Link();
        link.item = item;
        link.back = last;
        if (last == null)
            first = link;
        else
            last.forward = link;
        last = link;
        size++;
    }

    private void unlink(Link link) {
        if (link.back == null)
            first = link.forward;
        else
            link.back.forward = link.forward;
        if (link.forward == null)
            last = link.back;
        size--;
    }

    public boolean remove(T item) {
        for (Link link = first; link != null; link = link.forward)
            if (link.item == item) {
                unlink(link);
                return true;
            }
        return false;
    }

    public int size() {
        return size;
    }

    @Override
    public Iterator<T> iterator() {
        return new Cursor();
    }

    private class Cursor implements Iterator<T> {
        private Link coming = first;
        private Link given;

        @Override
        public boolean hasNext() {
            return coming != null;
        }

        @Override
        public T next() {
            if (coming == null)
                throw new NoSuchElementException();
            given = coming;
            coming = coming.forward;
            return given.item;
        }

        @Override
        public void remove() {
            throw new UnsupportedOperationException(); // Write this.
        }
    }
}
