package java.lang;

import tvla3.*;

public final class System {
    private System() {}

    public static java.io.PrintStream out() { return java.io.PrintStream.box(true); }
    public static java.io.PrintStream err() { return java.io.PrintStream.box(false); }
    public static String lineSeparator() { return "\n"; }

    public static void arraycopy(Object from, int start, Object to, int place, int count) {
        int fromLength = from.length$(), toLength = to.length$();
        boolean ofReferences = from instanceof Object[] && to instanceof Object[];
        if (fromLength < 0 || (!ofReferences && from.getClass() != to.getClass()))
            throw new ArrayStoreException();
        if (start < 0 || place < 0 || count < 0 || start > fromLength - count || place > toLength - count)
            throw (RuntimeException) Errors.badIndex();
        int step = from == to && start < place ? -1 : 1;
        for (int i = step > 0 ? 0 : count - 1; i >= 0 && i < count; i += step) {
            if (ofReferences) ((Object[]) to)[place + i] = ((Object[]) from)[start + i];
            else if (from instanceof int[]) ((int[]) to)[place + i] = ((int[]) from)[start + i];
            else if (from instanceof char[]) ((char[]) to)[place + i] = ((char[]) from)[start + i];
            else if (from instanceof long[]) ((long[]) to)[place + i] = ((long[]) from)[start + i];
            else if (from instanceof boolean[]) ((boolean[]) to)[place + i] = ((boolean[]) from)[start + i];
            else if (from instanceof byte[]) ((byte[]) to)[place + i] = ((byte[]) from)[start + i];
            else if (from instanceof short[]) ((short[]) to)[place + i] = ((short[]) from)[start + i];
            else if (from instanceof double[]) ((double[]) to)[place + i] = ((double[]) from)[start + i];
            else ((float[]) to)[place + i] = ((float[]) from)[start + i];
        }
    }
}
