/* A class roster: names in order of enrolment, each at most once. */
public class PlainRoster {
    static class Student {
        String name;
        Student next;

        Student(String name) { this.name = name; }
    }

    private Student first;

    public boolean enroll(String name) {
        if (name == null) throw new IllegalArgumentException("a student needs a name");
        if (isEnrolled(name)) return false;
        if (first == null) {
            first = new Student(name);
        } else {
            Student s = first;
            while (s.next != null) s = s.next;
            s.next = new Student(name);
        }
        return true;
    }

    public boolean isEnrolled(String name) {
        for (Student s = first; s != null; s = s.next)
            if (s.name.equals(name)) return true;
        return false;
    }

    public boolean drop(String name) {
        for (Student s = first, trail = null; s != null; trail = s, s = s.next) {
            if (!s.name.equals(name)) continue;
            if (trail == null) first = s.next;
            else trail.next = s.next;
            return true;
        }
        return false;
    }

    public void print() {
        for (Student s = first; s != null; s = s.next) System.out.print(s.name + " -> ");
        System.out.println("end");
    }
}
