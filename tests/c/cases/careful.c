// The reference for careful_other.c: a stack that survives failing allocations.
#include <stdlib.h>

struct cell {
  int value;
  struct cell *below;
};
typedef struct stack {
  struct cell *top;
} Stack;

Stack *create(void) {
  return calloc(1, sizeof(Stack));
}

int push(Stack *s, int value) {
  struct cell *c = malloc(sizeof *c);
  if (!c)
    return -1;
  c->value = value;
  c->below = s->top;
  s->top = c;
  return 0;
}

int pop(Stack *s) {
  struct cell *c = s->top;
  if (!c)
    return 0;
  int value = c->value;
  s->top = c->below;
  free(c);
  return value;
}

int is_empty(const Stack *s) {
  return !s->top;
}

void destroy(Stack *s) {
  while (s->top)
    pop(s);
  free(s);
}
