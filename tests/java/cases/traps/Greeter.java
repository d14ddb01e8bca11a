public class Greeter {
    static { System.out.print("hello"); }

    public int size() { return 0; }
}
