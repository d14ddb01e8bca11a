// The reference for queue_tail.c: globals, old habits that GCC accepts, and a main.
struct node {
  int info;
  struct node *link;
} * start;

enqueue(x) {
  struct node *p = start, *n = (struct node *)malloc(sizeof(struct node));
  n->info = x;
  n->link = 0;
  if (!start) {
    start = n;
    return;
  }
  while (p->link)
    p = p->link;
  p->link = n;
}

int dequeue() {
  struct node *n = start;
  int x;
  if (!n)
    return -1;
  x = n->info;
  start = n->link;
  free(n);
  return x;
}

main() {
  float unused;
  scanf("%f", &unused);
}
