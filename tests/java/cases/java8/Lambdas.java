import java.util.*;
import java.util.function.*;

/** Lambdas, method references and comparators. */
public class Lambdas<T extends Comparable<T>> {
    static class Entry<T> {
        final T item;
        final int weight;
        Entry(T item, int weight) { this.item = item; this.weight = weight; }
        T item() { return item; }
        int weight() { return weight; }
        @Override public String toString() { return item + "/" + weight; }
    }

    interface ByText extends Comparator<String> { @Override int compare(String a, String b); }

    private final List<Entry<T>> entries = new ArrayList<>();
    private final Comparator<T> order;
    private int calls;

    public Lambdas() { order = Comparator.naturalOrder(); }
    public Lambdas(Comparator<T> order) { this.order = order; }

    public void add(T item, int i) { BiFunction<T, Integer, Entry<T>> make = Entry::new; entries.add(make.apply(item, i)); }
    public int compare(T left, T right) { return order.reversed().thenComparing(Collections.reverseOrder()).compare(left, right); }
    public String sort() { entries.sort(Comparator.comparing(Entry::item, order)); return entries.toString(); }
    public String sortByWeight() { Collections.sort(entries, Comparator.<Entry<T>>comparingInt(Entry::weight).reversed().thenComparing(e -> e.item)); return entries.toString(); }
    public boolean drop(int i) { return entries.removeIf(((Predicate<Entry<T>>) e -> e.weight != i + calls % 2).negate()); }
    public void each(Consumer<T> visitor) { entries.forEach(e -> visitor.accept(e.item)); entries.forEach(System.out::print); }
    public T most() { return Collections.max(entries, Comparator.comparing(e -> e.item)).item; }
    public Optional<T> first() { return Optional.ofNullable(entries.isEmpty() ? null : entries.get(0)).map(Entry::item); }
    public int nullsFirst(T item) { return Comparator.nullsFirst(order).compare(null, item); }

    private long count(long step) { return calls += step; }

    public String adapt(int a, boolean p) {
        IntToLongFunction widened = this::count;
        Function<Integer, Long> boxed = this::count;
        IntConsumer dropped = this::count;
        ToDoubleFunction<String> length = String::length;
        Supplier<List<Integer>> list = LinkedList::new;
        IntFunction<int[]> array = int[]::new;
        BinaryOperator<Integer> sum = Integer::sum;
        Supplier<Supplier<String>> nested = () -> () -> p + ":" + a + calls;
        Comparator<String> byText = (ByText) String::compareTo;
        dropped.accept(1);
        return widened.applyAsLong(a) + " " + boxed.andThen(x -> x + 1).apply(2) + length.applyAsDouble("abc") + list.get() + array.apply(2).length
            + sum.apply(a, 1) + nested.get().get() + byText.compare("a", "c") + Function.identity().apply(a);
    }
}
