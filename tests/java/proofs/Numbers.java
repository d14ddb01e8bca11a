// Keys, and ints that wrap.

// ---- Keys

class Searched extends Pile {
    public boolean contains(Object o) {
        for (Cell c = top; c != null; c = c.next)
            if (o.equals(c.item)) return true;
        return false;
    }
}

// replaces Searched
class SameOrEqual extends Pile {
    public boolean contains(Object o) {
        Cell c = top;
        while (c != null && !(c.item == o || c.item.equals(o))) c = c.next;
        return c != null;
    }
}

// differs from Searched
class OnlySame extends Pile {
    public boolean contains(Object o) {
        Cell c = top;
        while (c != null && c.item != o) c = c.next;
        return c != null;
    }
}

// ---- Shifts

class Halves {
    public int half(int n) { return n < 0 ? 0 : n / 2; }
}

// replaces Halves
class Shifts {
    public int half(int n) { return n < 0 ? 0 : n >> 1; }
}

// differs from Halves
class ShiftsNegative {
    public int half(int n) { return n < -1 ? 0 : n >> 1; }
}

// differs from Halves
class ShiftsOut {
    public int half(int n) { return n < 0 ? 0 : (n << 1) / 4; }
}

// ---- Countdowns

class Indexed extends Pile {
    public Object get(int index) {
        Cell c = top;
        for (int i = 0; i < index && c != null; i++) c = c.next;
        return index < 0 || c == null ? null : c.item;
    }
}

// replaces Indexed
class CountsDown extends Pile {
    public Object get(int index) {
        for (Cell c = top; c != null; c = c.next, index--)
            if (index == 0) return c.item;
        return null;
    }
}

// differs from Indexed on get(Integer.MIN_VALUE) with 65536 nodes
class CountsDownPairs extends Indexed {
    public Object get(int index) {
        int left = index;
        if (index < 0)
            for (Cell a = top; a != null; a = a.next)
                for (Cell b = top; b != null; b = b.next, left--)
                    if (left == 0) return b.item;
        return super.get(index);
    }
}

class Ring {
    final Cell only = new Cell(null, null);

    { only.next = only; }

    public boolean reaches(int index) {
        for (Cell c = only; c != null; c = c.next, index--)
            if (index == 0) return true;
        return false;
    }
}

// differs from Ring on reaches(-1)
class ReachesForwards {
    public boolean reaches(int index) { return index >= 0; }
}

class RingUpwards extends Ring {
    public boolean reaches(int index) {
        int i = 0;
        for (Cell c = only; c != null; c = c.next, i++)
            if (i == index) return true;
        return false;
    }
}

// differs from RingUpwards on reaches(-1)
class AlsoReachesForwards extends ReachesForwards {}

// ---- Totals over many calls

class Cleared extends Pile {
    public void clear() { top = null; }

    public void touch() {}

    public boolean isSane() { return true; }
}

// replaces Cleared
class CountsRemovals extends Cleared {
    int changes;

    public void clear() {
        for (Cell c = top; c != null; c = c.next)
            if (c.next != null) {
                c.next = c.next.next;
                changes++;
            }
        top = null;
    }

    public boolean isSane() { return changes >= 0; }
}

// differs from Cleared on 65536 calls of touch() with as many nodes
class CountsRelinks extends CountsRemovals {
    public void touch() {
        for (Cell c = top; c != null; c = c.next) {
            c.next = c.next;
            changes++;
        }
    }
}

// differs from Cleared on 65536 calls of touch() with as many nodes
class CountsRelinksDown extends Cleared {
    int credit;

    public void touch() {
        for (Cell c = top; c != null; c = c.next) {
            c.next = c.next;
            credit--;
        }
    }

    public boolean isSane() { return credit <= 0; }
}

// differs from Cleared on 128 calls of touch()
class CountsInByte extends Cleared {
    byte calls;

    public void touch() { calls++; }

    public boolean isSane() { return calls >= 0; }
}

// differs from Cleared on 65536 calls of touch() with as many nodes
class CountsUntilThrown extends Cleared {
    int visits;

    void visit(Cell c) {
        if (c == null) throw new IllegalStateException();
        visits++;
        visit(c.next);
    }

    public void touch() {
        try {
            visit(top);
        } catch (IllegalStateException atTheEnd) {
        }
    }

    public boolean isSane() { return visits >= 0; }
}
