// expect: proved with --reference visits.c --prove-only
// expect: proved with --reference visits.c --prove-only -DRECURSION
// expect: proved with --reference visits.c --prove-only -DRECOUNT
// expect: proved with --reference visits.c --prove-only -DRESET
// expect: proved with --reference visits.c --prove-only -DINNER_WALK
// expect: unknown with --reference visits.c --prove-only -DPAIRS
// says: arithmetic that may overflow
// expect: unknown with --reference visits.c --prove-only -DFLAT_PAIRS
// says: arithmetic that may overflow
// expect: unknown with --reference visits.c --prove-only -DTOTAL
// says: arithmetic that may overflow
// expect: unknown with --reference visits.c --prove-only -DHELPER
// says: arithmetic that may overflow
// expect: unknown with --reference visits.c --prove-only -DROUND
// says: arithmetic that may overflow
// expect: unknown with --reference visits.c --prove-only -DDOWN
// says: arithmetic that may overflow
// A count of nodes is assumed not to overflow. One that meets the same nodes again is checked.
#include <stdlib.h>

static struct node { struct node *next; } * head;
static int total;

void push(void) {
  struct node *n = malloc(sizeof *n);
  n->next = head;
  head = n;
}

static void tick(void) {
  total++;
}

static void count_from(const struct node *p, int count) {
  if (p)
    count_from(p->next, count + 1);
}

static void go_round(const struct node *p, int depth, int count) {
  if (p && depth >= 0)
    go_round(p->next ? p->next : p, depth - 1, count + 1);
}

void visit(int depth) {
  int count = 0;
#if defined RECURSION
  count_from(head, 0);
#elif defined ROUND
  go_round(head, depth, 0);
#elif defined FLAT_PAIRS
  for (struct node *p = head, *q = head; p; count++)
    if (!(q = q->next)) {
      p = p->next;
      q = head;
    }
#else
#ifdef RECOUNT
  total = 0;
#endif
  for (struct node *p = head; p; p = p->next) {
#if defined PAIRS || defined RESET
#ifdef RESET
    count = 0;
#endif
    for (struct node *q = head; q; q = q->next)
      count++;
#elif defined TOTAL || defined RECOUNT
    total++;
#elif defined DOWN
    total--;
#elif defined INNER_WALK
    for (struct node *q = head; q != p; q = q->next)
      continue;
    count++;
#elif defined HELPER
    tick();
#else
    count++;
#endif
  }
#endif
}
