import java.lang.reflect.Array;
import java.util.*;

/** Arrays of each type, and what the JDK does with them. */
@SuppressWarnings("unchecked")
public class Tables<T extends Comparable<T>> {
    private T[] items = (T[]) new Comparable[1];
    private int size;

    public void add(T item) { if (size == items.length) items = Arrays.copyOf(items, 2 * size + 1); items[size++] = item; }
    public void insert(int i, T item) { if (i >= 0 && i <= size) { add(item); System.arraycopy(items, i, items, i + 1, size - 1 - i); items[i] = item; } }
    public void remove(int i) { if (i >= 0 && i < size) { System.arraycopy(items, i + 1, items, i, --size - i); items[size] = null; } }
    public Object[] all() { return items.clone(); }
    public Object[] sorted() { T[] copy = Arrays.copyOf(items, size); Arrays.sort(copy); return copy; }
    public Object[] ranked(Comparator<T> order) { T[] copy = Arrays.copyOf(items, size); Arrays.sort(copy, order); return copy; }
    public String range(int i, int j) { try { return Arrays.toString(Arrays.copyOfRange(items, i, j)); } catch (IllegalArgumentException e) { return e.getMessage(); } catch (IndexOutOfBoundsException e) { return "index"; } }
    public String typed(int i) { return Arrays.toString(new ArrayList<>(Arrays.asList("p", "q")).toArray(new String[i])) + Arrays.toString(new LinkedList<>(Arrays.asList(1, 2)).toArray(new Integer[i])); }
    public String reflect(int i) { return Array.newInstance(items.getClass().getComponentType(), i).getClass().getName() + ((Object[]) Array.newInstance(Tables.class, 2)).length; }
    public long[] longs(long a, long b) { long[] longs = {a, b, 3}; if (a == b) Arrays.fill(longs, 7); return Arrays.copyOfRange(longs, 1, 4); }
    public int[] ints(int a, int b) { int[] ints = {a, b, 3, a ^ b}; int[] copy = Arrays.copyOf(ints, 6); Arrays.fill(copy, 4, 5, Arrays.hashCode(ints)); Arrays.sort(copy); return copy; }
    public String search(int i) { return Arrays.binarySearch(new int[] {0, 2, 4}, i) + "" + Arrays.equals(new int[] {1, i}, new int[] {1, 2}) + Arrays.equals(items, items.clone()); }

    public String primitives(long a) {
        boolean[] flags = new boolean[2]; byte[] bytes = {(byte) a, 1}; short[] shorts = {(short) a}; char[] chars = {(char) a};
        long[] longs = {a}; float[] floats = {a >> 8}; double[] doubles = {a >> 8};
        flags[1] |= a > 0;
        bytes[0] += 100; shorts[0] *= 3; chars[0]--; floats[0] /= 2; doubles[0] /= 2;
        return Arrays.toString(flags.clone()) + Arrays.toString(bytes.clone()) + Arrays.toString(shorts.clone()) + (int) chars.clone()[0]
            + Arrays.toString(longs.clone()) + (long) floats.clone()[0] + (long) doubles.clone()[0];
    }

    public Object[] grid(int i, int j) { int[][][] grid = new int[i][j][]; for (int[][] row : grid) if (j > 0) row[0] = new int[] {i, j}; return grid; }

    public String classes(int i) {
        Object array = new Object[] {new int[0], new String[0], new Integer[0][0], new List<?>[0], new int[0][0], "text", null}[i + 1];
        return "" + (array instanceof Object[]) + (array instanceof Comparable[]) + (array instanceof Number[][]) + (array instanceof Iterable[])
            + (array instanceof Cloneable) + (array instanceof Cloneable[]) + (array instanceof int[]);
    }

    public String copy(int i, int j) {
        Object[] from = {"a", "b", 3};
        String[] to = new String[3];
        try { System.arraycopy(from, i, j == 5 ? new int[3] : to, 0, j); } catch (RuntimeException e) { return e.getClass().getName() + Arrays.toString(to); }
        return Arrays.toString(to);
    }
}
