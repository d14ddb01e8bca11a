// expect: proved with --reference shown.c -DSIDE=0
// expect: refuted with --reference shown.c -DSIDE=1
// expect: refuted with --reference shown.c -DSIDE=1 -DOWN_COPY
// expect: unknown with --reference shown.c -DSIDE=0 -DPAYLOAD
// says: the member 'payload[0]', which a header shows to the client
// expect: refuted with --reference shown.c -DSIDE=1 -DPAYLOAD
// expect: unknown with --reference shown.c -DSIDE=0 -DVARIABLE
// says: the variable 'last_key', which a header shows to the client
// expect: proved with --reference shown.c -DSIDE=0 -DVARIABLE --method note
#include <stdlib.h>

#ifdef OWN_COPY
struct node {
  int key;
  struct node *child[2];
};
#else
#include "shown.h"
#endif

int last_key;

void note(int key) {
}

void add(struct node **root, int key) {
  struct node *n = calloc(1, sizeof *n);
  n->key = key;
  n->child[SIDE] = *root;
  *root = n;
}
