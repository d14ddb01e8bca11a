// expect: proved with --reference positions.c
// expect: proved with --reference positions.c -DWALKS
// expect: refuted with --reference positions.c -DUNCHECKED
// says: integer overflow
// expect: refuted with --reference positions.c -DNARROW
// expect: unknown with --reference positions.c -DDOUBLES
// says: arithmetic that may overflow
// Arithmetic is proved where the tests before it keep it within its type.
#include <stdlib.h>

static struct node {
  int value;
  struct node *next;
} *top;
static int size;

void push(int value) {
  struct node *node = malloc(sizeof *node);
  node->value = value;
  node->next = top;
  top = node;
  size++;
}

int has_after(int index) {
#ifdef UNCHECKED
  return index >= 0 && index + 1 < size;
#elif defined WALKS
  int i = 0;
  for (struct node *node = top; node; node = node->next, i++)
    if (i == index)
      return node->next != NULL;
  return 0;
#else
  return index >= 0 && index < size && size - (index + 1) > 0;
#endif
}

int half(void) {
#if defined NARROW
  return (signed char)size / 2;
#elif defined DOUBLES
  return size * 2 / 4;
#else
  return size / 2;
#endif
}
