import java.util.*;

/** Handlers, `finally`, and the exceptions that the JVM throws by itself. */
public class Exceptions {
    static class Full extends Exception { final int size; Full(int size) { super("full at " + size); this.size = size; } }
    static class VeryFull extends Full { VeryFull() { super(9); } }
    static class Lone { Object copy() throws CloneNotSupportedException { return clone(); } }

    class Resource implements AutoCloseable {
        final int i;
        Resource(int i) { this.i = i; }
        @Override public void close() { log += "closed"; if (i % 2 == 0) throw new IllegalStateException("close"); }
    }

    private String log = "";
    private int[] numbers = {1, 2, 3};
    private Exceptions none;

    public void raise(int i) throws Full {
        if (i == 0) throw new Full(i);
        if (i == 1) throw new VeryFull();
        if (i == 2) throw new NoSuchElementException("two");
        if (i == 3) throw new Error("three", new Full(3));
        if (i == 4) throw new RuntimeException() {};
    }

    public String takeLog() { try { return log; } finally { log = ""; } }

    public String handle(int i) {
        int stage = 0;
        try {
            try {
                stage = 1;
                raise(i);
                stage = 2;
            } catch (VeryFull | NoSuchElementException e) {
                throw new IllegalStateException(e);
            } finally {
                log += stage++;
            }
        } catch (Full full) {
            return full.size + full.getMessage() + full + stage;
        } catch (IllegalStateException | Error e) {
            return e.getMessage() + e.getCause() + stage;
        }
        return "none" + stage;
    }

    @SuppressWarnings("finally")
    public int overrule(int i) {
        for (int round = 0; ; round++) {
            try {
                raise(i + round);
                return round;
            } finally {
                if (round == 0) continue;
                if (i == 1) return -1;
                if (i == 2) break;
                if (i < 0) throw new UnsupportedOperationException();
                return i;
            }
        }
        return -2;
    }

    public String resources(int i, int j) {
        try (Resource first = new Resource(j); Resource second = new Resource(1)) {
            raise(i);
        } catch (Exception e) {
            return e.getMessage();
        }
        return "fine";
    }

    public String implicit(int i, int j) {
        Object[] strings = new String[1];
        try {
            switch (i) {
            case -1: return none.log;
            case 0: none.log = "" + (numbers[0] = j); break;
            case 1: return "" + numbers[j];
            case 2: strings[j] = this; break;
            case 3: return "" + 6 / j + new int[j].length;
            case 4: return j > 2 ? (String) (Object) this : "" + new Lone().copy();
            default: if (j > 3) throw null; else if (j > 1) synchronized (none) {} else none.raise(numbers[j]);
            }
        } catch (NullPointerException | ArrayStoreException | ClassCastException | NegativeArraySizeException e) {
            return e.getClass().getName() + numbers[0];
        } catch (IndexOutOfBoundsException e) {
            return "index" + (e instanceof ArrayIndexOutOfBoundsException);
        } catch (ArithmeticException e) {
            return e.toString();
        } catch (Full | CloneNotSupportedException e) {
            return "checked";
        }
        return "fine";
    }

    public int unbox(int i) { Integer box = i > 1 ? null : (Integer) i; try { return box; } catch (RuntimeException e) { return -7; } }
    public int library(int i) { try { return new ArrayList<>(Arrays.asList(5, 6)).get(i); } catch (IndexOutOfBoundsException e) { return -1; } }
    public int fault(int i, int j) { return i < 4 ? 0 : j < 2 ? none.numbers.length : numbers[j]; }
}
