// expect: refuted with --reference PlainStack.java
// Bug: clear() forgets to reset the count.
import java.util.*;

public class CountedStackBug
{
    private Node head;
    private int numItems;

    public CountedStackBug()
    {
        head = null;
        numItems = 0;
    }

    public void push(int value)
    {
        head = new Node(value, head);
        numItems += 1;
    }

    public int pop()
    {
        int answer = peek();
        Node gone = head;
        head = gone.getLink();
        gone.setLink(null);
        numItems -= 1;
        return answer;
    }

    public int peek()
    {
        if (isEmpty() == true)
            throw new EmptyStackException();
        else
            return head.getValue();
    }

    public boolean isEmpty() { return head == null; }

    public int size() { return numItems; }

    public void clear()
    {
        head = null;
    }

    public static void main(String[] args)
    {
        Scanner keyboard = new Scanner(System.in);
        CountedStackBug stack = new CountedStackBug();
        while (keyboard.hasNextInt())
            stack.push(keyboard.nextInt());
        System.out.println("Average depth: " + stack.size() / 2.0);
    }
}

class Node
{
    private int value;
    private Node link;

    public Node(int value, Node link)
    {
        this.value = value;
        this.link = link;
    }

    public int getValue() { return value; }
    public Node getLink() { return link; }
    public void setLink(Node link) { this.link = link; }
}
