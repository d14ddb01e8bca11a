/** Each operator and conversion of the primitive types. */
public class Numbers {
    private int count;
    private long total;
    private byte small;
    private char letter = 'a';
    private final int limit = 8;

    public int add(int a) { count += a; small += a; letter++; return count++ + small + letter + limit; }
    public long addLong(long a) { total -= a; return total++ + (total = total * 3); }
    public String ints(int a, int b) { return (a + b) + " " + (a - b) + " " + a * b + " " + -a + " " + (a & b) + " " + (a | b) + " " + (a ^ b) + " " + ~a; }
    public String shifts(int a, int b) { return (a << b) + " " + (a >> b) + " " + (a >>> b) + " " + (a << 33) + " " + (a >>> 1); }
    public String divide(int a, int b) { return a / b + " " + a % b; }
    public String longs(long a, long b) { return (a + b) + " " + (a - b) + " " + a * b + " " + -a + " " + (a & b) + " " + (a | b) + " " + (a ^ b); }
    public String longShifts(long a, int b) { return (a << b) + " " + (a >> b) + " " + (a >>> b) + " " + (a >>> 65); }
    public String longDivide(long a, long b) { return a / b + " " + a % b; }
    public String extremes(int i) { return Integer.MIN_VALUE / i + " " + Long.MIN_VALUE / i + " " + Integer.MIN_VALUE % i + " " + (i > 0 ? 1L : 0L); }
    public String narrow(long a) { int b = (int) a; return b + " " + (byte) b + " " + (short) b + " " + (int) (char) b + " " + (long) b; }
    public byte bytes(byte a, short b) { a += b; a >>>= 1; return a; }
    public char chars(char a, int i) { return (char) (a - i); }
    public boolean booleans(boolean p, boolean q) { boolean r = p ^ q; r |= p & !q; r &= p | q; return r == (p && q || !p); }
    public int bit(boolean p, int i) { int flag = p ? 1 : 0; int other = flag ^ 1; return flag + other * i; }

    public String compare(int a, int b) {
        return "" + (a < b) + (a <= b) + (a > b) + (a >= b) + (a == b) + (a != b) + (a < 0) + (a <= 0) + (a > 0) + (a >= 0) + (a == 0) + (a != 0);
    }

    public String compareLongs(long a, long b) { return "" + (a < b) + (a <= b) + (a > b) + (a >= b) + (a == b) + (a != b); }
    public String compareReals(float a, double b) { return "" + (a < b) + (a >= b) + (a == b) + (a > 2f) + (a <= 1f) + (b != 0.0); }
    public double doubles(double a, long b) { double c = a / 3 + b; c *= -a; return c - 1.0 + 0.1; }
    public float floats(float a, long b) { float c = a / 7f + b; c *= -a; return c - 1f + 0f; }
    public double infinite(int i) { return 1.0 / i; }
    public double zero(int i) { return -(i * 0.0); }
    public String whole(int a) { float f = a / 4f; double d = a * 0.75; return (int) f + " " + (long) f + " " + (int) d + " " + (long) d + " " + (int) (float) d; }
    public boolean isSparse(int i, int size) { return size > 0 && (double) i / size < 0.25; }
    public String math(int a, int b) { return Math.abs(a) + " " + Math.max(a, b) + " " + Math.min((long) a, b) + " " + Math.floorMod(a, b) + " " + Math.floorDiv(a, b); }
    public int exact(int a, int b) { return Math.addExact(a, b); }
    public String rounded(int a) { return Math.round(a / 4.0) + " " + Math.round(a / 8f) + " " + (int) Math.ceil(a / 3.0) + " " + (int) Math.floor(a / 3.0); }
    public double moreMath(int a, int b) { return Math.max(Math.abs(a * 0.5), Math.min(b, 2.5)); }
    public int power(int i) { return (int) Math.pow(2, i + 1); }
    public String bits(int a) { return Integer.bitCount(a) + " " + Integer.highestOneBit(a) + " " + Integer.numberOfLeadingZeros(a) + " " + Integer.signum(a); }

    public String switches(int i, int a) {
        int n = 0;
        switch (i) { case 0: n += 1; case 1: n += 2; break; case 2: case 3: n = 1000; break; default: n -= 200; }
        switch (a) { case -128: return "low"; case 1000: return "high"; case 1: n += 40000; }
        n += 300;
        return "" + n;
    }

    public long stack(int i, long a) {
        long[] longs = {a, 2};
        int[] ints = {i, 4};
        long first = longs[1] += a, second = longs[0]++;
        int third = ints[1] = i++ + ++i, fourth = ints[0]--;
        addLong(a);
        i = i++ + (i > 2 ? i = 7 : i) + i;
        return first + second + third + fourth + i + longs[0] + ints[0];
    }

    public int loops(int size) {
        int sum = 0;
        outer:
        for (int i = 0; i < size; i++) {
            int j = 0;
            do {
                if (j == 3) continue outer;
                if (i + j == 6) break outer;
                sum += i * j;
            } while (++j <= i);
        }
        { long wide = sum; sum += wide * 2; }
        { String text = "" + sum; sum += text.length(); }
        { double real = sum; sum += real / 2; }
        { float real = sum; sum -= real / 3; }
        return sum;
    }

    public int recursion(int size) { return size < 2 ? size : recursion(size - 1) + recursion(size - 2); }
}
