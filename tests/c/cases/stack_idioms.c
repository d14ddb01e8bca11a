// expect: proved with --reference stack.c
// The same stack in other idioms: an embedded link with container_of, a returned `T **`, a struct
// that is copied before all of it is set, goto, switch, and a statement expression.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

struct link {
  struct link *next;
};

struct item {
  int value;
  struct link link;
};

typedef struct stack {
  struct link *first;
} Stack;

Stack *create(void) {
  Stack *s = malloc(sizeof *s);
  memset(s, 0, sizeof *s);
  return s;
}

void push(Stack *s, int value) {
  struct item draft, *item = malloc(sizeof *item);
  draft.value = value;
  *item = draft;
  item->link.next = s->first;
  s->first = &item->link;
}

int pop(Stack *s, int *out) {
  struct item *item;
  switch (s->first != NULL) {
  case 0:
    return 0;
  default:
    item = container_of(s->first, struct item, link);
  }
  if (!out)
    goto unlink;
  *out = item->value;
unlink:
  s->first = item->link.next;
  free(item);
  return 1;
}

static struct link *const *find(const Stack *s, int value) {
  struct link *const *at = &s->first;
  while (*at && container_of(*at, struct item, link)->value != value)
    at = &(*at)->next;
  return at;
}

int has(const Stack *s, int value) {
  return *find(s, value) != NULL;
}

unsigned size(const Stack *s) {
  return ({
    unsigned n = 0;
    const struct link *at = s->first;
    for (; at;) {
      at = at->next;
      n += 1;
    }
    n;
  });
}

void destroy(Stack *s) {
  if (s)
    do
      continue;
    while (pop(s, NULL));
  free(s);
}
