import java.util.Comparator;

/** A priority queue. Jobs of equal priority leave in order of arrival. */
public class PlainJobs<J> {
    private final Comparator<? super J> order;
    private Slot<J> head;

    private static class Slot<J> {
        J job;
        Slot<J> next;
    }

    public PlainJobs(Comparator<? super J> order) {
        this.order = order;
    }

    public void offer(J job) {
        Slot<J> slot = new Slot<>();
        slot.job = job;
        if (head == null || order.compare(job, head.job) < 0) {
            slot.next = head;
            head = slot;
            return;
        }
        Slot<J> p = head;
        while (p.next != null && order.compare(job, p.next.job) >= 0) p = p.next;
        slot.next = p.next;
        p.next = slot;
    }

    public J peek() {
        return head == null ? null : head.job;
    }

    public J poll() {
        J job = peek();
        if (head != null) head = head.next;
        return job;
    }

    public int countAhead(J job) {
        int n = 0;
        for (Slot<J> p = head; p != null && order.compare(p.job, job) <= 0; p = p.next) n++;
        return n;
    }
}
