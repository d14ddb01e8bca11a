// expect: proved with --reference ring.c
// expect: unknown with --reference ring.c --prove-only -DINCLUSIVE
// says: arithmetic that may overflow
// expect: unknown with --reference ring.c --prove-only -DHELPER
// says: arithmetic that may overflow
// expect: unknown with --reference ring.c --prove-only -DTOTAL
// says: arithmetic that may overflow
// expect: unknown with --reference ring.c --prove-only -DPOSTFIX
// says: arithmetic that may overflow
// Steps round a ring are no count of nodes: turn(INT_MAX) overflows with a single node.
#include <stdlib.h>

static struct node { struct node *next; } * at;
static int total;

static void step(void) {
  at = at->next;
#ifdef TOTAL
  total++;
#endif
}

static int is_due(int i, int n) {
  return i <= n;
}

void turn(int n) {
  if (!at) {
    at = malloc(sizeof *at);
    at->next = at;
  }
#if defined INCLUSIVE
  for (int i = 0; i <= n && at; i++)
#elif defined HELPER
  for (int i = 0; is_due(i, n); i++)
#elif defined POSTFIX
  for (int i = -1; n >= 0 && i++ != n;)
#else
  for (; n >= 0; n--)
#endif
    step();
}
