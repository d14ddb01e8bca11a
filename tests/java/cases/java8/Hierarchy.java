/** Inheritance, interfaces, overloads, and classes within classes. */
public class Hierarchy<T extends Comparable<T>> extends HierarchyBase<T> implements Cloneable, Comparable<Hierarchy<T>> {
    interface Named { default String name() { return "named"; } static String of(Named named) { return named.name(); } }
    interface Loud extends Named { @Override default String name() { return Named.super.name() + "!"; } }
    interface Quiet extends Named {}

    abstract static class Shape implements Named {
        String kind = "shape";
        Shape() { System.out.print(sides() + ";"); }
        abstract int sides();
        Shape self() { return this; }
        private String secret() { return "shape's"; }
        String tell() { return secret(); }
        static String hidden() { return "static shape"; }
    }

    static class Square extends Shape implements Quiet, Loud {
        String kind = "square";
        int sides = 4;
        @Override int sides() { return sides; }
        @Override Square self() { return this; }
        String secret() { return "square's"; }
        static String hidden() { return "static square"; }
    }

    static class Cube extends Square {
        @Override int sides() { return super.sides() + 2; }
        @Override public String name() { return super.name() + super.kind + ((Shape) this).kind; }
    }

    private class Node {
        private T item;
        private Node next = first;
        private final int number = ++count;

        class Label { @Override public String toString() { return number + ":" + item + "/" + count + Hierarchy.this.item; } }
    }

    private Node first;
    private int count;
    private int[] marks = {1, 2};

    public Hierarchy() { this(3); }
    public Hierarchy(int size) { super(size * 2); if (size < 0) throw new IllegalArgumentException(); }

    @Override public void put(T item) { super.put(item); first = new Node(); first.item = item; marks[0]++; }
    public String labels() { String all = ""; for (Node n = first; n != null; n = n.next) all += n.new Label(); return all; }
    @Override protected int weight() { return count + marks[0]; }
    @Override public int compareTo(Hierarchy<T> other) { return weight() - other.weight(); }
    @Override public boolean equals(Object other) { return other != null && getClass() == other.getClass() && count == ((Hierarchy<?>) other).count; }
    @Override public int hashCode() { return count * 31 + (item == null ? 0 : item.hashCode()); }
    public Hierarchy<T> larger(Hierarchy<T> other) { return count == other.count ? null : count > other.count ? this : other; }

    @SuppressWarnings("unchecked")
    @Override public Hierarchy<T> clone() {
        try {
            return (Hierarchy<T>) super.clone();
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    public String shapes(int i) {
        Shape shape = i < 1 ? new Square() : i < 3 ? new Cube() : new Shape() { @Override int sides() { return i + count; } };
        return shape.sides() + Named.of(shape) + shape.self().kind + shape.tell() + shape.hidden() + (shape instanceof Loud) + ((Square) shape).kind;
    }

    public String locals(int i, long a) {
        class Counter {
            long value = a;
            Counter step() { value += i + count; return this; }
        }
        class Twice extends Counter { @Override Counter step() { super.step(); return super.step(); } }
        return new Twice().step().value + new Cube().getClass().getSimpleName() + Square.class.getName();
    }

    private static String pick(int value) { return "int"; }
    private static String pick(long value) { return "long"; }
    private static String pick(Object value) { return "object"; }
    private static String pick(Integer value) { return "box"; }
    private static String pick(int... values) { return "many" + values.length; }
    public String overloads() { return pick('c') + pick(1L) + pick(item) + pick(Integer.valueOf(1)) + pick() + pick(1, 2); }
    public String overloads(int i) { return pick(i); }
    public synchronized int locked() { synchronized (marks) { assert count < 0 : "never looked at"; return count; } }
}

abstract class HierarchyBase<T> {
    protected T item;
    private final int capacity;

    HierarchyBase(int capacity) { this.capacity = capacity; }

    public void put(T item) { this.item = item; }
    public T get() { return item; }
    public int room() { return capacity - weight(); }
    protected abstract int weight();
}
