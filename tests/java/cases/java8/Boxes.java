import java.util.Objects;

/** Boxing, and which boxes are the same object. */
public class Boxes {
    private Integer last;
    private final Long[] longs = new Long[2];

    public boolean isLast(Integer a) { boolean same = last == a; last = a; return same; }
    public boolean isOther(Integer a) { return a != last; }
    public Integer next() { return last == null ? null : last++; }
    public Long hold(long a) { longs[1] = longs[0]; longs[0] = a; return longs[1]; }

    public String identity(int a) {
        Integer i = a, j = a;
        Long k = (long) a, l = (long) a;
        Short m = (short) a, n = (short) a;
        Byte o = (byte) a, p = (byte) a;
        Character q = (char) a, r = (char) a;
        Boolean s = a > 0, t = a > 0;
        Double u = (double) a, v = (double) a;
        return "" + (i == j) + (k == l) + (m == n) + (o == p) + (q == r) + (s == t) + (u == v) + (s == Boolean.TRUE) + (new Integer(a) == i);
    }

    public String methods(int a, int b) {
        Object[] left = {a, (long) a, (short) a, (byte) a, (char) a, a > 0, (double) a, (float) a};
        Object[] right = {b, (long) b, (short) b, (byte) b, (char) b, b > 0, (double) b, (float) b};
        StringBuilder all = new StringBuilder();
        for (int i = 0; i < left.length; i++) {
            @SuppressWarnings("unchecked") Comparable<Object> comparable = (Comparable<Object>) left[i];
            all.append(left[i].hashCode()).append(left[i].equals(right[i])).append(left[i].equals(a)).append(comparable.compareTo(right[i]));
            if (left[i] instanceof Number)
                all.append(((Number) left[i]).longValue()).append(((Number) left[i]).byteValue()).append(' ');
        }
        return all.toString();
    }

    public Short shorts(Short a, Byte b) { return (short) (a + b); }
    public Character chars(Character a, Boolean p) { return p ? a : Character.valueOf('x'); }
    public int mixed(int i) { return i > 0 ? (Integer) (Object) Long.valueOf(i) : Integer.compare(i, 0) + Boolean.compare(i == 0, true); }
    public int parse(int a) { return Integer.parseInt("" + a) + Integer.valueOf("12"); }
    public int badParse(String text) { return Integer.parseInt(text); }
    public String letters(int i) { char c = "aZ 5_é".charAt(i); return "" + Character.isDigit(c) + Character.isLetter(c) + Character.toUpperCase(c); }
    public String objects(Object item, int a) { return Objects.hash(item, a, null) + Objects.toString(item) + Objects.equals(item, a) + Objects.isNull(item) + Objects.hashCode(item); }
}
