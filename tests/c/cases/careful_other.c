// expect: proved with --reference careful.c --malloc-fails
// says: push(s, value) [malloc fails]
// says: all succeed or all fail
// expect: proved with --reference careful.c -DUNCHECKED
// says: malloc does not fail
// expect: refuted with --reference careful.c -DUNCHECKED --malloc-fails
// says: null
// expect: refuted with --reference careful.c -DUNCHECKED_HANDLE --malloc-fails
// expect: refuted with --reference careful.c -DHIDES_FAILURE --malloc-fails
// says: returns -1
// expect: refuted with --reference careful.c -DEXITS --malloc-fails
// expect: refuted with --reference careful.c -DMARKS_TOO_EARLY --malloc-fails
// expect: proved with --reference careful.c -DSCRATCH=0 --malloc-fails
// expect: refuted with --reference careful.c -DSCRATCH=1 --malloc-fails
// expect: refuted with --reference careful.c -DSCRATCH=2 --malloc-fails
// says: has lost an allocated link
// Each flaw shows only when an allocation fails. With SCRATCH, `pop` allocates although the
// reference's does not, so it may then return anything, but must be safe.
#include <stdlib.h>

typedef struct link {
  struct link *next;
  int item;
} Link;
typedef struct pile {
  Link *first;
  _Bool is_used;
} Pile;

Pile *create(void) {
  Pile *p = malloc(sizeof *p);
#ifndef UNCHECKED_HANDLE
  if (p == NULL)
    return NULL;
#endif
  p->first = NULL;
  p->is_used = 0;
  return p;
}

int push(Pile *p, int item) {
  Link *link = malloc(sizeof *link);
#ifdef MARKS_TOO_EARLY
  p->is_used = 1;
#endif
#if defined HIDES_FAILURE
  if (link == NULL)
    return 0;
#elif defined EXITS
  if (link == NULL)
    exit(1);
#elif !defined UNCHECKED
  if (link == NULL)
    return -1;
#endif
  link->item = item;
  link->next = p->first;
  p->first = link;
  p->is_used = 1;
  return 0;
}

static int take(Pile *p) {
  Link *link = p->first;
  int item = link->item;
  p->first = link->next;
  p->is_used = p->first != NULL;
  free(link);
  return item;
}

int pop(Pile *p) {
  if (p->first == NULL)
    return 0;
#ifdef SCRATCH
  Link *scratch = malloc(sizeof *scratch);
  if (scratch == NULL && SCRATCH != 1) {
    if (SCRATCH == 2)
      p->first = NULL;
    return -7;
  }
  scratch->next = NULL;
  free(scratch);
#endif
  return take(p);
}

int is_empty(const Pile *p) {
  return !p->is_used;
}

void destroy(Pile *p) {
  while (p->first != NULL)
    take(p);
  free(p);
}
