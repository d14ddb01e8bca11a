// The iterator that the client holds.
import java.util.*;

class Walk implements Iterator<Object> {
    Cell at;

    Walk(Cell at) { this.at = at; }

    public boolean hasNext() { return at != null; }

    public Object next() {
        if (at == null) throw new NoSuchElementException();
        Object e = at.item;
        at = at.next;
        return e;
    }
}

class Walked extends Pile {
    public Iterator<Object> iterator() { return new Walk(top); }

    public boolean isEmpty() { return top == null; }
}

// replaces Walked
class InnerWalked extends Walked {
    public Iterator<Object> iterator() {
        return new Iterator<Object>() {
            Cell coming = top;

            public boolean hasNext() { return top != null && coming != null; }

            public Object next() {
                if (coming == null) throw new NoSuchElementException();
                Cell given = coming;
                coming = given.next;
                return given.item;
            }
        };
    }
}

// differs from Walked
class SkipsSecond extends Walked {
    public Iterator<Object> iterator() {
        return new Walk(top) {
            public Object next() {
                boolean isFirst = at == top;
                Object e = super.next();
                if (isFirst && at != null) at = at.next;
                return e;
            }
        };
    }
}

/** It holds its iterator too. Only scalarize_objects refuses that, so its runs are not compared. */
// differs from Walked on push(a); iterator(); it.next(); isEmpty(); it.hasNext()
class LookingRewinds extends Walked {
    final Walk walk = new Walk(null);

    public Iterator<Object> iterator() { walk.at = top; return walk; }

    public boolean isEmpty() { return !iterator().hasNext(); }
}

// differs from Walked
class SharesCursor extends Walked {
    Cell cursor;

    public Iterator<Object> iterator() {
        cursor = top;
        return new Walk(null) {
            public boolean hasNext() { return cursor != null; }

            public Object next() {
                at = cursor;
                Object e = super.next();
                cursor = at;
                return e;
            }
        };
    }

    public boolean isEmpty() { return (cursor = top) == null; }
}

class Endless implements Iterator<Object> {
    Endless older;
    boolean wasAsked;

    public boolean hasNext() { return wasAsked = true; }

    public Object next() { return null; }
}

class Quiet {
    public Iterator<Object> iterator() { return new Endless(); }

    public boolean wasAsked() { return false; }
}

/** Its iterators are nodes, and it holds them too. */
// differs from Quiet
class KeepsIterators {
    Endless last;

    public Iterator<Object> iterator() {
        Endless made = new Endless();
        made.older = last != null && last.older == last ? last : null;
        return last = made;
    }

    public boolean wasAsked() { return last != null && last.wasAsked; }
}

/** An ArrayList is held by the iterator. */
// differs from Walked
class WalksEmptyList extends Walked {
    public Iterator<Object> iterator() { return new ArrayList<Object>().iterator(); }
}

// differs from Walked on iterator(); it.hasNext()
class KeepsLog extends Walked {
    public Iterator<Object> iterator() {
        return new Walk(top) {
            final List<Object> log = new ArrayList<>();

            public boolean hasNext() { return log.add(null); }
        };
    }
}

class Part { Object owner; }

class Mark extends Part { Mark next; }

class PartWalk extends Part implements Iterator<Object> {
    public boolean hasNext() { return owner == null; }

    public Object next() { return null; }
}

class Unmarked {
    public Iterator<Object> iterator() {
        PartWalk walk = new PartWalk();
        walk.owner = this;
        return walk;
    }

    public boolean isOwned() { return true; }
}

/** Its nodes and its iterator inherit one field. */
// differs from Unmarked
class Marked extends Unmarked {
    final Mark first = new Mark();

    {
        first.next = new Mark();
        first.owner = first;
    }

    public boolean isOwned() { return first.next.owner != null; }
}

class WalkedList extends Walked {
    public List<Object> toList() {
        List<Object> list = new ArrayList<>();
        for (Cell c = top; c != null; c = c.next) list.add(c.item);
        return list;
    }
}

// differs from WalkedList on push(a); iterator(); toList(); it.hasNext()
class ListingMovesCursor extends SharesCursor {
    public boolean isEmpty() { return top == null; }

    public List<Object> toList() {
        List<Object> list = new ArrayList<>();
        for (cursor = top; cursor != null; cursor = cursor.next) list.add(cursor.item);
        return list;
    }
}

// differs from Walked on push(a); iterator(); it.forEachRemaining(print)
class NothingRemains extends Walked {
    public Iterator<Object> iterator() {
        return new Walk(top) {
            public void forEachRemaining(java.util.function.Consumer<? super Object> action) {}
        };
    }
}
