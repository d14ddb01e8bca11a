// What a real client can do, and the one that is run does not.
import java.util.*;
import java.util.function.*;

// ---- An element may be of any class

// differs from Pile on push("")
class SkipsEmptyString extends Pile {
    public void push(Object e) { if (!e.equals("")) super.push(e); }
}

// differs from Pile on push(0)
class SkipsZero extends Pile {
    public void push(Object e) { if (!Integer.valueOf(0).equals(e)) super.push(e); }
}

// differs from Pile on push(new ArrayList<>())
class SkipsLists extends Pile {
    public void push(Object e) { if (!(e instanceof List)) super.push(e); }
}

class Name {
    String name;

    public void set(String s) { name = s; }

    public boolean is(Object o) { return name != null && name.equals(o); }
}

// differs from Name on set("a"); is("a")
class NoName extends Name {
    public boolean is(Object o) { return false; }
}

class Caster {
    public boolean isCell(Object o) { return (Cell) o != null; }
}

// differs from Caster on isCell(new Cell(null, null))
class WrongCaster {
    public boolean isCell(Object o) { return (Cell) o == null; }
}

// ---- An argument may be of another class that has the same interface

interface Flagged { boolean isSet(); }

class Flag implements Flagged {
    boolean isSet;

    public boolean isSet() { return isSet; }

    public void set() { isSet = true; }

    public void copy(Flagged other) { isSet = other.isSet(); }
}

// differs from Flag on copy(() -> true)
class CopiesItsOwn extends Flag {
    public void copy(Flagged other) { isSet = other instanceof Flag && other.isSet(); }
}

class PlainFlag implements Flagged {
    boolean isSet;

    public boolean isSet() { return isSet; }

    public void set() { isSet = true; }
}

class EqualFlag extends PlainFlag {
    public boolean equals(Object o) { return o instanceof Flagged && ((Flagged) o).isSet() == isSet; }
}

// differs from EqualFlag on equals(new Flag())
class EqualsItsOwn extends PlainFlag {
    public boolean equals(Object o) { return o instanceof EqualsItsOwn && ((PlainFlag) o).isSet == isSet; }
}

class Bit {
    boolean isSet;

    public void set() { isSet = true; }

    public boolean equals(Object o) { return o instanceof Bit && ((Bit) o).isSet == isSet; }
}

// replaces Bit
class ClearBit {
    boolean isClear = true;

    public void set() { isClear = false; }

    public boolean equals(Object o) { return o == this || o instanceof ClearBit && ((ClearBit) o).isClear == isClear; }
}

// ---- Each comparator and each consumer may be another

class Chooser {
    final Comparator<Object> own;

    Chooser(Comparator<Object> own) { this.own = own; }

    public Object max(Object a, Object b) { return own.compare(a, b) < 0 ? b : a; }
}

// replaces Chooser
class MirroredChooser extends Chooser {
    MirroredChooser(Comparator<Object> own) { super(own); }

    public Object max(Object a, Object b) { return own.compare(b, a) > 0 ? b : a; }
}

// differs from Chooser
class TiedChooser extends Chooser {
    TiedChooser(Comparator<Object> own) { super(own); }

    public Object max(Object a, Object b) { return own.compare(a, b) <= 0 ? b : a; }
}

// differs from Chooser
class MinusOneChooser extends Chooser {
    MinusOneChooser(Comparator<Object> own) { super(own); }

    public Object max(Object a, Object b) { return own.compare(a, b) == -1 ? b : a; }
}

class GivenChooser extends Chooser {
    GivenChooser(Comparator<Object> own) { super(own); }

    public boolean less(Object a, Object b, Comparator<Object> given) { return given.compare(a, b) < 0; }
}

// differs from GivenChooser on less(a, b, own.reversed())
class IgnoresGiven extends GivenChooser {
    IgnoresGiven(Comparator<Object> own) { super(own); }

    public boolean less(Object a, Object b, Comparator<Object> given) { return own.compare(a, b) < 0; }
}

class Greatest extends Pile {
    public Object max(Comparator<Object> order) {
        Object best = null;
        for (Cell c = top; c != null; c = c.next)
            if (best == null || order.compare(c.item, best) > 0) best = c.item;
        return best;
    }
}

// replaces Greatest
class MirroredGreatest extends Pile {
    public Object max(Comparator<Object> order) {
        Object best = null;
        for (Cell c = top; c != null; c = c.next)
            if (best == null || order.compare(best, c.item) < 0) best = c.item;
        return best;
    }
}

class Couple {
    Object a, b;

    Couple(Object a, Object b) { this.a = a; this.b = b; }

    public Object first() { return a; }

    public void sort(Comparator<Object> order) {
        if (order.compare(a, b) <= 0) return;
        Object greater = a;
        a = b;
        b = greater;
    }
}

// differs from Couple on sort(order); sort(order.reversed())
class SortsOnce extends Couple {
    boolean isSorted;

    SortsOnce(Object a, Object b) { super(a, b); }

    public void sort(Comparator<Object> order) {
        if (!isSorted) super.sort(order);
        isSorted = true;
    }
}

class Least {
    final Pile items = new Pile();

    public void insert(Object e, Comparator<Object> order) {
        Cell before = null, c = items.top;
        for (; c != null && order.compare(c.item, e) <= 0; c = c.next) before = c;
        if (before == null) items.top = new Cell(e, c);
        else before.next = new Cell(e, c);
    }

    public boolean startsLow(Comparator<Object> order) {
        Cell c = items.top;
        return c == null || c.next == null || order.compare(c.item, c.next.item) <= 0;
    }
}

// differs from Least on insert(a, order); insert(b, order); startsLow(order.reversed())
class TrustsOrder extends Least {
    public boolean startsLow(Comparator<Object> order) { return true; }
}

class Ranker extends Chooser {
    Ranker(Comparator<Object> own) { super(own); }

    public Object maxLike(Ranker other, Object a, Object b) { return max(a, b); }
}

// differs from Ranker on two objects with different comparators
class BorrowsOrder extends Chooser {
    BorrowsOrder(Comparator<Object> own) { super(own); }

    public Object maxLike(BorrowsOrder other, Object a, Object b) { return other.max(a, b); }
}

class Sender {
    public void send(Object e, Consumer<Object> to) { to.accept(e); }
}

// replaces Sender
class LambdaSender {
    public void send(Object e, Consumer<Object> to) {
        Runnable later = () -> to.accept(e);
        later.run();
    }
}

// differs from Sender on send(e, first); send(e, second)
class KeepsConsumer {
    Consumer<Object> kept;

    public void send(Object e, Consumer<Object> to) {
        if (kept == null) kept = to;
        kept.accept(e);
    }
}

class SendsToFirst {
    public void send(Object e, Consumer<Object> first, Consumer<Object> second) { first.accept(e); }
}

// differs from SendsToFirst on send(e, first, second)
class SendsToSecond {
    public void send(Object e, Consumer<Object> first, Consumer<Object> second) { second.accept(e); }
}

// ---- Methods that are easily left out

class Twin implements Iterable<Object> {
    boolean isSet;

    public void set() { isSet = true; }

    public boolean isSet() { return isSet; }

    public Iterator<Object> iterator() { return new NoItems(); }
}

// replaces Twin
class SameTwin extends Twin {}

// differs from Twin on spliterator()
class NoSpliterator extends Twin {
    public Spliterator<Object> spliterator() { return null; }
}

class Copied implements Iterable<Object> {
    boolean isSet;

    public void set() { isSet = true; }

    public boolean isSet() { return isSet; }

    public Iterator<Object> iterator() { return new NoItems(); }

    public Object clone() {
        Copied copy = new Copied();
        copy.isSet = isSet;
        return copy;
    }
}

class NoItems implements Iterator<Object> {
    public boolean hasNext() { return false; }

    public Object next() { throw new NoSuchElementException(); }
}

// differs from Copied
class NotCopied extends Copied {
    public Object clone() { return this; }
}

class Counted {
    public int count(int n) { return n; }
}

/** For the method that it inherits, javac writes a bridge with the name and arity of its own. */
public class Clients extends Counted {
    public int count(boolean b) { return 0; }
}

// differs from Clients
class Miscounted extends Clients {
    public int count(int n) { return 0; }
}
