// Strings and returned lists become events.
import java.util.*;

class Shown extends Pile {
    public String toString() {
        String s = "[";
        for (Cell c = top; c != null; c = c.next) s += c.item + ",";
        return s + "]";
    }

    public void print() { System.out.println(this); }
}

// replaces Shown
class Built extends Pile {
    public String toString() {
        StringBuilder text = new StringBuilder().append('[');
        for (Cell c = top; c != null; c = c.next) text.append(c.item).append(',');
        return text.append("]").toString();
    }

    public void print() {
        System.out.print("[");
        for (Cell c = top; c != null; c = c.next) System.out.print(c.item + ",");
        System.out.println("]");
    }
}

// differs from Shown
class Backwards extends Shown {
    public String toString() {
        String s = "]";
        for (Cell c = top; c != null; c = c.next) s = c.item + "," + s;
        return "[" + s;
    }
}

// differs from Shown
class OneBehind extends Shown {
    public String toString() {
        String s = "[", before = s;
        for (Cell c = top; c != null; c = c.next) {
            before = s;
            s += c.item + ",";
        }
        return before + "]";
    }
}

// differs from Shown
class PrintsBetween extends Shown {
    public void print() {
        String s = "[";
        for (Cell c = top; c != null; c = c.next) s += c.item + ",";
        System.out.println("]");
        System.out.print(s);
    }
}

// differs from Shown
class SometimesSilent extends Shown {
    public void print() {
        String s = "[";
        for (Cell c = top; c != null; c = c.next) s += c.item + ",";
        s += "]\n";
        if (top != null) System.out.print(s);
    }
}

// differs from Shown
class SometimesNull extends Built {
    public String toString() {
        String s = super.toString();
        return top == null ? null : s;
    }
}

// differs from Shown
class KeepsText extends Shown {
    final StringBuilder text = new StringBuilder();

    public String toString() { return text.append(super.toString()).toString(); }
}

class Listed extends Pile {
    public List<Object> toList() {
        List<Object> list = new ArrayList<>();
        for (Cell c = top; c != null; c = c.next) list.add(c.item);
        return list;
    }
}

// replaces Listed
class SizedList extends Pile {
    public List<Object> toList() {
        ArrayList<Object> list = new ArrayList<>(8);
        for (Walk walk = new Walk(top); walk.hasNext(); ) list.add(walk.next());
        return list;
    }
}

// differs from Listed
class ClearedList extends Listed {
    public List<Object> toList() {
        List<Object> list = super.toList();
        list.clear();
        return list;
    }
}

// differs from Listed
class ListOfStrings extends Pile {
    public List<Object> toList() {
        List<Object> list = new ArrayList<>();
        for (Cell c = top; c != null; c = c.next) list.add(c.item.toString());
        return list;
    }
}

class Greeter {
    public String name(int n) { return "no. " + n; }
}

// replaces Greeter
class PiecedGreeter {
    public String name(int n) { return "no" + '.' + String.valueOf(" ") + n; }
}

// differs from Greeter
class PrintingGreeter {
    public String name(int n) { System.out.print("no. "); return "" + n; }
}

class Boxer {
    public Object box(int n) { return n; }
}

// differs from Boxer
class LongBoxer {
    public Object box(int n) { return (long) n; }
}
