// A stack without a `main`, for tests/safety/test_alone.c. It is safe under any client, unless one
// of the macros that begin with FLAW_ is defined.
#include <assert.h>
#include <stdlib.h>

struct node {
  int value;
  struct node *next;
};

struct stack {
  struct node *top;
  int size;
};

struct stack *stack_new(void) {
  struct stack *stack = malloc(sizeof *stack);
  if (!stack)
    return NULL;
  stack->top = NULL;
#ifndef FLAW_SIZE_IS_UNSET
  stack->size = 0;
#endif
#ifdef FLAW_CONSTRUCTOR_LOSES_AND_FAILS
  return NULL;
#endif
  return stack;
}

int stack_push(struct stack *stack, int value) {
  assert(stack != NULL);
  struct node *node = malloc(sizeof *node);
  if (!node)
    return 0;
#ifdef FLAW_OVERFLOW
  value = value + 1;
#endif
#ifdef FLAW_DIVISION
  value = 100 / value;
#endif
  node->value = value;
  node->next = stack->top;
  stack->top = node;
  stack->size++;
#ifdef FLAW_ASSERTION_ON_A_LONG_STACK
  assert(stack->size < 20);
#endif
  return 1;
}

int stack_pop(struct stack *stack, int *value) {
  struct node *node = stack->top;
#ifndef FLAW_POP_OF_NOTHING
  if (!node)
    return 0;
#endif
  *value = node->value;
#ifndef FLAW_TOP_DANGLES
  stack->top = node->next;
#endif
#ifndef FLAW_POP_LOSES
  free(node);
#endif
#ifdef FLAW_DOUBLE_FREE
  free(node);
#endif
  stack->size--;
  return 1;
}

int stack_has(const struct stack *stack, int value) {
  const struct node *node = stack->top;
#ifdef FLAW_QUERY_LOSES
  malloc(sizeof *node);
#endif
  while (node && node->value != value)
    node = node->next;
#ifdef FLAW_RUNS_OFF_THE_END
  return node->value == value;
#endif
  return node != NULL;
}

void stack_free(struct stack *stack) {
  if (!stack)
    return;
#ifndef FLAW_DESTRUCTOR_LOSES
  while (stack->top) {
    struct node *node = stack->top;
    stack->top = node->next;
    free(node);
  }
#endif
  free(stack);
}
