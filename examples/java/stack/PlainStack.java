import java.util.EmptyStackException;

// A stack of ints.
class Node {
    int data;
    Node next;

    Node(int d) {
        data = d;
    }
}

public class PlainStack {
    Node top = null;

    public void push(int x) {
        Node temp = new Node(x);
        temp.next = top;
        top = temp;
    }

    public int pop() {
        if (top == null) {
            throw new EmptyStackException();
        }
        int x = top.data;
        top = top.next;
        return x;
    }

    public int peek() {
        if (top == null) {
            throw new EmptyStackException();
        }
        return top.data;
    }

    public boolean isEmpty() {
        return top == null;
    }

    public int size() {
        int count = 0;
        for (Node p = top; p != null; p = p.next) count++;
        return count;
    }

    public void clear() {
        top = null;
    }

    public static void main(String[] args) {
        PlainStack s = new PlainStack();
        for (String a : args) s.push(Integer.parseInt(a));
        while (!s.isEmpty()) System.out.printf("%d%n", s.pop());
    }
}
