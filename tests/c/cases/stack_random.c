// expect: unknown with --reference visits.c
// expect: refuted with --reference visits.c -DTHRICE
// says: after srand(
// expect: unknown with --reference stack_random.c -DTHRICE
// says: a call of rand in the reference
// rand() is a free choice. One run of the replacement can refute, but none of the reference can.
#include <stdlib.h>
#include <time.h>

static struct node { struct node *next; } * head;

void push(void) {
  struct node *n = malloc(sizeof *n), **place = &head;
  if (!head)
    srand((unsigned)time(NULL));
  while (*place && rand() % 2)
    place = &(*place)->next;
  n->next = *place;
  *place = n;
}

void visit(int depth) {
#ifdef THRICE
  if (rand() % 4 == 0 && rand() % 4 == 0 && rand() % 4 == 0)
    free(&depth);
#endif
}
