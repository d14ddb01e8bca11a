import java.util.*;

/** The JDK's maps and sets. */
public class Maps<K extends Comparable<K>> {
    private final Map<K, Integer> hashed = new HashMap<>(2);
    private final Map<String, K> linked = new LinkedHashMap<>(4, 0.75f, true);
    private final Set<K> set = new HashSet<>();
    private final TreeMap<K, Integer> tree;

    public Maps() { tree = new TreeMap<>(); }
    public Maps(Comparator<K> order) { tree = new TreeMap<>(order); }

    public String put(K key, int a) { return "" + hashed.put(key, a) + tree.put(key, a) + set.add(key); }
    public K name(String name, K key) { hashed.merge(key, 1, Integer::sum); tree.putIfAbsent(key, 0); return linked.put(name, key); }
    public String get(K key, String name) { return "" + hashed.get(key) + tree.getOrDefault(key, -1) + set.contains(key) + linked.get(name); }
    public String remove(K key) { return "" + hashed.remove(key) + tree.remove(key) + set.remove(key); }
    public int compute(K key) { return hashed.computeIfAbsent(key, absent -> tree.size()); }
    public String near(K key) { return "" + tree.floorKey(key) + tree.higherEntry(key) + tree.headMap(key) + tree.descendingMap() + tree.firstKey(); }
    public Set<K> keys() { return hashed.keySet(); }
    public Collection<Integer> values() { return tree.values(); }
    public Iterable<Map.Entry<String, K>> entries() { return linked.entrySet(); }
    public Iterator<K> hashOrder() { return hashed.keySet().iterator(); }
    public Iterator<K> treeOrder() { return tree.keySet().iterator(); }
    public String sets() { TreeSet<K> sorted = new TreeSet<>(set); sorted.retainAll(hashed.keySet()); return sorted + "" + sorted.equals(set) + set.hashCode() + sorted.pollFirst() + new LinkedHashSet<>(tree.keySet()); }
    public String compare() { return hashed.equals(tree) + " " + hashed.hashCode() + new HashMap<>(tree).containsValue(0); }
    @Override public String toString() { return hashed + " " + tree + linked + set; }
}
