// Classes become types: foreign values, boxes, outer objects, exceptions and static fields.

class Cell {
    Object item;
    Cell next;

    Cell(Object item, Cell next) { this.item = item; this.next = next; }
}

/** The other files build on this one. */
class Pile {
    Cell top;

    public void push(Object e) { top = new Cell(e, top); }

    public Object pop() {
        if (top == null) throw new java.util.NoSuchElementException();
        Object e = top.item;
        top = top.next;
        return e;
    }
}

// ---- A dummy in a sentinel

// replaces Pile
class HeadedPile {
    final Cell head = new Cell("HEAD", null);

    public void push(Object e) { head.next = new Cell(e, head.next); }

    public Object pop() {
        if (head.next == null) throw new java.util.NoSuchElementException();
        Object e = head.next.item;
        head.next = head.next.next;
        return e;
    }
}

// differs from Pile
class DummyIsNull extends HeadedPile {
    public void push(Object e) { if (head.item == null) super.push(e); }
}

// differs from Pile
class DummyIsString extends HeadedPile {
    public void push(Object e) { if (!(head.item instanceof String)) super.push(e); }
}

// differs from Pile
class DummyIsNoComparable extends Pile {
    final Cell spare = new Cell(new Object(), null);

    public void push(Object e) {
        Object old = spare.item;
        spare.item = e;
        if (old instanceof Comparable) super.push(e);
    }
}

// differs from Pile
class DummyOutlivesCall extends Pile {
    final Cell dummy = new Cell(null, null);

    static Cell fail(Cell c) {
        if (c == null) throw new IllegalStateException();
        return c.item != null ? c : fail(c.next);
    }

    public void push(Object e) {
        Object o = "none";
        try {
            o = fail(dummy);
        } catch (IllegalStateException caught) {
            if (o == null) super.push(e);
        }
    }
}

// ---- Exceptions

class EmptyPile extends java.util.NoSuchElementException {}

// replaces Pile
class ThrowsSubclass extends Pile {
    public Object pop() {
        try {
            return super.pop();
        } catch (java.util.NoSuchElementException e) {
            throw new EmptyPile();
        }
    }
}

// differs from ThrowsSubclass
class ThrowsBase extends Pile {}

// differs from Pile
class ThrowsOther extends Pile {
    public Object pop() {
        RuntimeException e = top == null ? new IllegalStateException() : new EmptyPile();
        if (top == null) throw e;
        return super.pop();
    }
}

class Latch {
    boolean isShut;

    public void shut() {
        if (isShut) throw new java.util.NoSuchElementException();
        isShut = true;
    }
}

// replaces Latch
class SubclassLatch extends Latch {
    public void shut() {
        if (isShut) throw new EmptyPile();
        isShut = true;
    }
}

// differs from SubclassLatch
class BaseLatch extends Latch {}

// ---- The outer object of a node

// replaces Pile
class InnerPile {
    class Link {
        final Object item;
        final Link next = top;

        Link(Object item) { this.item = item; }

        Object leave() { top = next; return item; }
    }

    Link top;

    { new Link(null); }

    public void push(Object e) { top = new Link(e); }

    public Object pop() {
        if (top == null) throw new java.util.NoSuchElementException();
        return top.leave();
    }
}

// differs from Pile
class TwoOuterObjects extends InnerPile {
    final InnerPile other = new InnerPile();

    public void push(Object e) {
        if (top != null) super.push(e);
        else top = other.new Link(e);
    }
}

// ---- An object that takes the place of a like one

class Holder {
    Cell top;

    Holder(Cell top) { this.top = top; }
}

// replaces Pile
class NewHolders {
    Holder now = new Holder(null);

    public void push(Object e) { now = new Holder(new Cell(e, now.top)); }

    public Object pop() {
        Holder old = now;
        if (old.top == null) throw new java.util.NoSuchElementException();
        now = new Holder(old.top.next);
        return old.top.item;
    }
}

// differs from Pile
class StaleHolder extends NewHolders {
    final Holder first = now;

    public Object pop() {
        if (first.top == null) throw new java.util.NoSuchElementException();
        return super.pop();
    }
}

// differs from Pile
class SwappedHolders extends NewHolders {
    Holder spare = new Holder(null);

    public void push(Object e) {
        Holder old = now;
        spare.top = new Cell(e, spare.top);
        now = spare;
        spare = old;
    }
}

// ---- Boxes

class IntCell {
    int value;

    public void set(Integer v) { value = v; }

    public int get() { return value; }
}

// replaces IntCell
class BoxCell {
    Integer value;

    public void set(Integer v) { value = v; }

    public int get() { return value == null ? 0 : value; }
}

// differs from IntCell
class NullBoxCell extends BoxCell {
    public int get() { return value; }
}

// differs from IntCell
class SameBoxCell extends BoxCell {
    public void set(Integer v) { value = v == Integer.valueOf(v.intValue()) ? v : null; }
}

// differs from IntCell on set(16777217); get()
class FloatCell {
    float value;

    public void set(Integer v) { value = v; }

    public int get() { return (int) value; }
}

// ---- Static fields

// differs from Pile
class SharedPile {
    static Pile all = new Pile();

    public void push(Object e) { all.push(e); }

    public Object pop() { return all.pop(); }
}

class SameOrder {
    final Object order = java.util.Collections.reverseOrder();

    public boolean agrees(SameOrder other) { return order == other.order; }
}

// differs from SameOrder
class OwnOrder {
    public boolean agrees(OwnOrder other) { return this == other; }
}
