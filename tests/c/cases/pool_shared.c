// expect: proved with --reference pool.c
// expect: refuted with --reference pool.c -DNEW_RESETS
// expect: refuted with --reference pool.c -DNEW_DROPS_POOL
// says: has lost an allocated cell
// expect: refuted with --reference pool.c -DFREE_FORGETS
// expect: refuted with --reference pool.c -DCACHES_TOP
// expect: refuted with --reference pool.c -DONE_TOP
// All stacks share a pool of cells. Each flaw takes a second stack to show.
#include <stdlib.h>

struct cell {
  int value;
  struct cell *below;
};

struct stack {
  struct cell *top;
};

static struct cell *pool, *newest;
static int total;

#ifdef ONE_TOP
#define TOP(stack) newest
#else
#define TOP(stack) (stack)->top
#endif

struct stack *stack_new(void) {
#ifdef NEW_RESETS
  total = 0;
#endif
#ifdef NEW_DROPS_POOL
  pool = NULL;
#endif
  return calloc(1, sizeof(struct stack));
}

void stack_push(struct stack *stack, int value) {
  struct cell *cell = pool;
  if (cell)
    pool = cell->below;
  else
    cell = malloc(sizeof *cell);
  cell->value = value;
  cell->below = TOP(stack);
  TOP(stack) = cell;
#ifdef CACHES_TOP
  newest = cell;
#endif
  total++;
}

int stack_pop(struct stack *stack) {
  struct cell *cell = TOP(stack);
  if (!cell)
    return -1;
  const int value = newest ? newest->value : cell->value;
  TOP(stack) = cell->below;
#ifdef CACHES_TOP
  newest = NULL;
#endif
  cell->below = pool;
  pool = cell;
  total--;
  return value;
}

void stack_free(struct stack *stack) {
  while (TOP(stack)) {
    stack_pop(stack);
#ifdef FREE_FORGETS
    total++;
#endif
  }
  free(stack);
}

int stack_total(void) {
  return total;
}
