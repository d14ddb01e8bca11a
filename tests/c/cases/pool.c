// The reference for pool_shared.c: stacks, and the number of values in all of them.
#include <stdlib.h>

struct cell {
  struct cell *below;
  int value;
};

struct stack {
  struct cell *top;
};

static int total;

struct stack *stack_new(void) {
  return calloc(1, sizeof(struct stack));
}

void stack_push(struct stack *stack, int value) {
  struct cell *cell = malloc(sizeof *cell);
  *cell = (struct cell){stack->top, value};
  stack->top = cell;
  total++;
}

int stack_pop(struct stack *stack) {
  struct cell *cell = stack->top;
  if (!cell)
    return -1;
  const int value = cell->value;
  stack->top = cell->below;
  free(cell);
  total--;
  return value;
}

void stack_free(struct stack *stack) {
  while (stack->top)
    stack_pop(stack);
  free(stack);
}

int stack_total(void) {
  return total;
}
