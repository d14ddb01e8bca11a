// expect: proved
// expect: refuted with -DBUG
// says: use after free
// Builds a list of any length, reverses it and frees it. With -DBUG, a node is read once it is freed.
#include <stdlib.h>

int __VERIFIER_nondet_int(void);

struct node {
  struct node *next;
};

int main(void) {
  struct node *list = NULL, *reversed = NULL;
  while (__VERIFIER_nondet_int()) {
    struct node *added = malloc(sizeof *added);
    added->next = list;
    list = added;
  }
  while (list) {
    struct node *rest = list->next;
    list->next = reversed;
    reversed = list;
    list = rest;
  }
  while (reversed) {
#ifdef BUG
    free(reversed);
    reversed = reversed->next;
#else
    struct node *rest = reversed->next;
    free(reversed);
    reversed = rest;
#endif
  }
  return 0;
}
