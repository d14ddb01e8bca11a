import java.util.*;

/** The JDK's lists. Each call goes to all of them. */
public class NullLists<T> implements Iterable<T> {
    private final LinkedList<T> linked = new LinkedList<>();
    private final List<List<T>> lists = Arrays.asList(linked, new ArrayList<>(), new Stack<>());
    private final int chosen;

    public NullLists(int i) { chosen = Math.abs(i) % 3; }

    private List<T> list() { return lists.get(chosen); }

    public void add(T item) { for (List<T> list : lists) list.add(item); }
    public void add(int i, T item) { for (List<T> list : lists) list.add(i, item); }
    public boolean addAll(int i, Collection<T> items) { return list().addAll(i, items); }
    public boolean retainAll(List<T> items) { return list().retainAll(items); }
    public T get(int i) { return list().get(i); }
    public T set(int i, T item) { return list().set(i, item); }
    public T remove(int i) { return list().remove(i); }
    public boolean remove(Object item) { return list().remove(item); }
    public String find(T item) { return list().indexOf(item) + " " + list().lastIndexOf(item) + list().contains(item); }
    public String ends(T item) { linked.addFirst(item); linked.offerLast(item); return "" + linked.pollFirst() + linked.peekLast() + linked.removeLast() + linked.getFirst(); }
    public String stack(T item) { Stack<T> stack = (Stack<T>) lists.get(2); return "" + stack.search(item) + stack.pop() + stack.push(item) + stack.peek(); }
    @Override public Iterator<T> iterator() { return list().iterator(); }
    public ListIterator<T> listIterator(int i) { return list().listIterator(i); }
    public List<T> part(int i, int j) { return list().subList(i, j); }
    public Object[] toArray() { return list().toArray(); }
    public String compare() { return "" + lists.get(0).equals(list()) + lists.get(1).equals(linked) + list().hashCode() + list().containsAll(linked); }
    public List<T> shuffle(int i) { List<T> copy = new ArrayList<>(list()); copy.addAll(linked); Collections.reverse(copy); Collections.swap(copy, 0, i); return Collections.unmodifiableList(copy); }
    public Object copy() { return linked.clone(); }
    public void changeWhileIterating(T item) { for (T each : list()) if (Objects.equals(each, item)) list().remove(each); }
    public void removeWhileIterating(T item) { for (Iterator<T> it = iterator(); it.hasNext();) if (item.equals(it.next())) it.remove(); }
    public List<T> fixed(T item) { return Collections.singletonList(item).size() > list().size() ? Collections.emptyList() : Collections.nCopies(2, item); }
    @Override public String toString() { return lists.toString(); }
}
