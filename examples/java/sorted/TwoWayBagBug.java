// expect: refuted with --reference RecursiveBag.java
// Bug: insert tests compareTo(...) == 1, but compareTo may return any positive int.
import java.util.NoSuchElementException;

/**
 * Sorted doubly linked list. Input tends to arrive almost in order, so insertion starts at the top.
 *
 * @param <K> the type of the keys
 */
public class TwoWayBagBug<K extends Comparable<? super K>> {
    private static class DNode<K> {
        K key;
        DNode<K> lower, higher;
    }

    private DNode<K> bottom, top;

    public void insert(K key) {
        DNode<K> below = top, above = null;
        while (below != null && below.key.compareTo(key) == 1) {
            above = below;
            below = below.lower;
        }
        DNode<K> fresh = new DNode<K>();
        fresh.key = key;
        fresh.lower = below;
        fresh.higher = above;
        if (below != null) below.higher = fresh; else bottom = fresh;
        if (above != null) above.lower = fresh; else top = fresh;
    }

    public boolean contains(K key) {
        for (DNode<K> d = bottom; d != null; d = d.higher) {
            int order = d.key.compareTo(key);
            if (order == 0) return true;
            if (order > 0) break;
        }
        return false;
    }

    public K removeMin() {
        requireNotEmpty();
        K key = bottom.key;
        bottom = bottom.higher;
        if (bottom == null) top = null; else bottom.lower = null;
        return key;
    }

    public K max() {
        requireNotEmpty();
        return top.key;
    }

    private void requireNotEmpty() {
        assert (bottom == null) == (top == null) : "the ends disagree";
        if (top == null) throw new NoSuchElementException();
    }
}
