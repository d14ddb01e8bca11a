// The school of prizes.tvp and prizes_repaired.tvp. A list of students in the order of their grades
// goes to a logger, and then the first three get a prize.

%class Student {
  data name;
  bool has_prize;

  Student(data n) { name = n; }
  data name() { return name; }
  void award() { has_prize = true; }
}

%class List {
  struct Node { Student student; Node next; }
  Node first;
  int size;

  private Node at(int index) {
    Node n = first;
    for (; index > 0; index--) n = n.next;
    return n;
  }

  void add(Student s) {
    Node n = new Node;
    n.student = s;
    if (first == null) first = n;
    else at(size - 1).next = n;
    size++;
  }

  int size() { return size; }
  Student get(int index) { return at(index).student; }

  void sort_by_name() {
    for (Node a = first; a != null; a = a.next)
      for (Node b = a.next; b != null; b = b.next)
        if (b.student.name() < a.student.name()) {
          Student s = a.student;
          a.student = b.student;
          b.student = s;
        }
  }
}

%class Console {
  struct Line { data text; Line previous; }
  Line last;

  void print(data text) {
    Line line = new Line;
    line.text = text;
    line.previous = last;
    last = line;
  }
}

%class Logger {
  Console console;

  Logger(Console c) { console = c; }

  void log(List students) {
    for (int i = 0; i < students.size(); i++) console.print(students.get(i).name());
  }
}

%class Main {
  void run(data best, data second, data third, data fourth) {
    List by_grade = new List();
    by_grade.add(new Student(best));
    by_grade.add(new Student(second));
    by_grade.add(new Student(third));
    by_grade.add(new Student(fourth));
    new Logger(new Console()).log(by_grade);
    for (int i = 0; i < 3; i++) by_grade.get(i).award();
  }
}
