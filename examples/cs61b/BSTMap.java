import java.util.Iterator;
import java.util.Set;
import java.util.TreeSet;

/**
 * A reference for the map of CS61B's lab 7: a list that is sorted by key. The lab lets keySet,
 * iterator and remove throw, so choose the others with --method for a solution that does.
 */
public class BSTMap<K extends Comparable<K>, V> implements Iterable<K> {
    private static final class Node<K, V> {
        K key;
        V value;
        Node<K, V> next;
    }

    private final Node<K, V> head = new Node<>();
    private int count;

    /** The node after which the key is, or belongs. */
    private Node<K, V> before(K key) {
        Node<K, V> node = head;
        while (node.next != null && node.next.key.compareTo(key) < 0)
            node = node.next;
        return node;
    }

    private boolean holds(Node<K, V> node, K key) {
        return node != null && node.key.compareTo(key) == 0;
    }

    public void clear() {
        head.next = null;
        count = 0;
    }

    public int size() {
        return count;
    }

    public boolean containsKey(K key) {
        return holds(before(key).next, key);
    }

    public V get(K key) {
        Node<K, V> node = before(key).next;
        return holds(node, key) ? node.value : null;
    }

    public void put(K key, V value) {
        Node<K, V> place = before(key);
        if (!holds(place.next, key)) {
            Node<K, V> node = new Node<>();
            node.key = key;
            node.next = place.next;
            place.next = node;
            count++;
        }
        place.next.value = value;
    }

    public V remove(K key) {
        Node<K, V> place = before(key), node = place.next;
        if (!holds(node, key))
            return null;
        place.next = node.next;
        count--;
        return node.value;
    }

    /** Only if the key has this value. */
    public V remove(K key, V value) {
        return containsKey(key) && get(key).equals(value) ? remove(key) : null;
    }

    public Set<K> keySet() {
        Set<K> keys = new TreeSet<>();
        for (Node<K, V> node = head.next; node != null; node = node.next)
            keys.add(node.key);
        return keys;
    }

    /** From the smallest key to the largest. */
    @Override public Iterator<K> iterator() {
        return new Cursor();
    }

    private final class Cursor implements Iterator<K> {
        private Node<K, V> ahead = head.next;

        @Override public boolean hasNext() {
            return ahead != null;
        }

        // The course does not say what happens past the end. This faults, which allows anything.
        @Override public K next() {
            K key = ahead.key;
            ahead = ahead.next;
            return key;
        }
    }
}
