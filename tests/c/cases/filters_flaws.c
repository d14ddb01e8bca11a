// expect: proved with --reference filters.c --method push_unless_any --method any
// expect: proved with --reference filters.c --method push --method any -DLOOKS_AT_ALL
// expect: unknown with --reference filters.c --method push_unless_any --method count_if -DCOUNTS_ONE
// expect: refuted with --reference filters.c --method push --method top_passes_one -DASKS_ONE
// expect: proved with --reference filters.c --method push --method remove_if
// expect: unknown with --reference filters.c --method push --method remove_if -DCOUNTS_PAIRS
// says: may get NULL
#include <stdlib.h>

typedef int (*Test)(void *item);

struct cell {
  struct cell *below;
  void *item;
};

static struct cell *stack;

void push(void *item) {
  struct cell *cell = malloc(sizeof *cell);
  cell->item = item;
  cell->below = stack;
  stack = cell;
}

int any(Test test) {
  struct cell *cell = stack;
#ifdef LOOKS_AT_ALL
  _Bool is_found = 0;
  for (; cell; cell = cell->below)
    if (!is_found && test(cell->item))
      is_found = 1;
  return is_found;
#endif
  while (cell && !test(cell->item))
    cell = cell->below;
  return cell != NULL;
}

// The flaw needs predicates that overlap, and those of the search do not. No proof may rely on that.
int count_if(Test test) {
#ifdef COUNTS_ONE
  return any(test);
#endif
  int count = 0;
  for (struct cell *cell = stack; cell; cell = cell->below)
    count += test(cell->item) != 0;
  return count;
}

void push_unless_any(void *item, Test test) {
  if (!any(test) && test(item))
    push(item);
}

int top_passes_one(Test test, Test other_test) {
#ifdef ASKS_ONE
  return stack && test(stack->item);
#endif
  return stack && !other_test(stack->item) && test(stack->item);
}

int remove_if(Test test) {
  int count = 0;
#ifdef COUNTS_PAIRS // which overflows, although each step comes with a call of free
  struct cell *spare = malloc(sizeof *spare);
  for (struct cell *a = stack; a; a = a->below)
    for (struct cell *b = stack; b; b = b->below)
      free(spare), spare = NULL, count++;
  free(spare);
  count = 0;
#endif
  for (struct cell *above = NULL, *cell = stack, *below; cell; cell = below) {
    below = cell->below;
    if (!test(cell->item)) {
      above = cell;
      continue;
    }
    *(above ? &above->below : &stack) = below;
    free(cell);
    count++;
  }
  return count;
}
