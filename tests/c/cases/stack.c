// The reference for stack_*.c: an opaque handle, with an out-parameter that may be null.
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

void push(Stack *s, int value) {
  struct cell *c = malloc(sizeof *c);
  c->value = value;
  c->below = s->top;
  s->top = c;
}

int pop(Stack *s, int *out) {
  struct cell *c = s->top;
  if (!c)
    return 0;
  if (out)
    *out = c->value;
  s->top = c->below;
  free(c);
  return 1;
}

int has(const Stack *s, int value) {
  for (struct cell *c = s->top; c; c = c->below)
    if (c->value == value)
      return 1;
  return 0;
}

unsigned size(const Stack *s) {
  unsigned n = 0;
  for (struct cell *c = s->top; c; c = c->below)
    n++;
  return n;
}

void destroy(Stack *s) {
  if (s == NULL)
    return;
  while (pop(s, NULL))
    continue;
  free(s);
}
