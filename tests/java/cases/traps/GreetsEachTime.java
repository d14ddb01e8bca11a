// expect: refuted with --reference Greeter.java
// A static block prints only for the first object.
public class GreetsEachTime {
    public GreetsEachTime() { System.out.print("hello"); }

    public int size() { return 0; }
}
