// expect: proved with --reference PlainRoster.java
// A list of strings, which is also printed.
public class Roster {
    private class NameNode {
        private String name;
        private NameNode next;

        public NameNode(String n) {
            name = n;
            next = null;
        }
        public String getName() { return name; }
        public NameNode getNext() { return next; }
        public void setNext(NameNode n) { next = n; }
    }

    private NameNode head = new NameNode("HEAD");
    private NameNode tail = head;

    public boolean enroll(String name) throws IllegalArgumentException {
        if (null == name) {
            throw new IllegalArgumentException("Name cannot be null!!");
        }
        boolean isNew = !isEnrolled(name);
        if (isNew) {
            tail.setNext(new NameNode(name));
            tail = tail.getNext();
        }
        return isNew;
    }

    public boolean isEnrolled(String name) {
        boolean found = false;
        NameNode curr = head.getNext();
        while (curr != null && !found) {
            if (curr.getName().equals(name)) {
                found = true;
            }
            curr = curr.getNext();
        }
        return found;
    }

    public boolean drop(String name) {
        NameNode prev = head;
        while (prev.getNext() != null) {
            if (prev.getNext().getName().equals(name)) {
                if (prev.getNext() == tail) {
                    tail = prev;
                }
                prev.setNext(prev.getNext().getNext());
                return true;
            }
            prev = prev.getNext();
        }
        return false;
    }

    public void print() {
        NameNode curr = head;
        while (curr != tail) {
            curr = curr.getNext();
            System.out.print(curr.getName());
            System.out.print(" -> ");
        }
        System.out.print("end");
        System.out.println();
    }
}
