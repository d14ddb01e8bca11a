import java.util.*;
import java.util.function.Consumer;

/** Strings, their builders, printing and formats. */
public class Strings {
    private final StringBuilder log = new StringBuilder("log");
    private String last = "a";

    public String add(String text) { log.append(text).append(log.length()); String old = last; last = text; return old; }
    public void append(Object item, char a) { log.append(item).append((char) (a % 900)).append(true).append(2L).append(3.0); }
    @Override public String toString() { return log.toString(); }
    public String same(String text) { return "" + (text == last) + text.equals(last) + last.equals(text) + "ab".equals(text) + text.equalsIgnoreCase(last); }
    public String order(String text) { return text.compareTo(last) + " " + "ab".compareTo(text) + " " + text.compareToIgnoreCase("B") + " " + text.hashCode(); }
    public String rank(Comparator<String> order, String text, String other) { return "" + order.compare(text, other); }
    public String literals(int i) { String x = "x", empty = x.substring(1); return "" + (x == "x") + (x + empty == "x") + (x.concat("") == x) + (x.trim() == x) + (x.substring(0) == x); }
    public String part(int i, int j) { return log.toString().substring(i, j); }
    public char at(String text, int i) { return text.charAt(i); }
    public String cases(String text) { return text.toUpperCase() + text.toLowerCase() + text.trim() + text.isEmpty() + text.length(); }
    public String find(String text, int i) { String all = "ab a Aab"; return all.indexOf(text) + " " + all.indexOf(text, i) + " " + all.lastIndexOf(text) + all.contains(text) + all.startsWith(text) + all.endsWith(text) + all.indexOf('a', i) + all.lastIndexOf('b'); }
    public String replace(String text) { return text.replace('a', 'b') + "aaa, a".replace("aa", text); }
    public char[] characters(String text) { return (String.valueOf(text.toCharArray()) + new String(new char[] {'p', 'q'}, 1, 1)).toCharArray(); }
    public String odd() { return "\0\1\2\"\\\n\t\u00e9\u4e2d\ud83d\ude00" + last + '\1' + null + (char) 2; }
    public String edit(int i, int j) { return new StringBuilder("abcd").insert(i, j).delete(i, j).replace(j, 5, "xy").reverse().toString(); }
    public String cut(int i) { StringBuilder text = new StringBuilder("abc"); text.setLength(i); text.deleteCharAt(0).setCharAt(1, 'z'); return text.toString(); }
    public String buffer(int i) { StringBuffer text = new StringBuffer(i); return text.append(i).append(", ").append(last).deleteCharAt(i).toString(); }
    public String join(String text) { return String.join("-", text, last, null) + String.join("", Arrays.asList(last, text)) + new StringJoiner(", ", "[", "]").add(text).add(last); }
    public String format(Object item, int a) { return String.format("%s|%5d|%-4s|%c%b%%%n%d", item, a, last, 'c', a > 0, (byte) a); }

    public void print(Object item, long a) {
        System.out.print(item);
        System.out.println(a);
        System.out.println();
        System.out.printf("%s and %d%n", last, a);
        System.out.print('c');
        System.out.println(a > 0);
        System.out.println(this);
        System.err.print("");
    }

    public void visit(Consumer<Object> visitor) { visitor.accept(last); visitor.accept(new int[] {1, 2}); }

    public int choose(String text) {
        switch (text) {
        case "Aa": return 1;
        case "BB": return 2;
        case "": case "a": return 3;
        default: return 0;
        }
    }
}
