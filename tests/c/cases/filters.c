// The reference of filters_flaws.c: a stack of items, whose every call brings another predicate.
#include <stdlib.h>

typedef int (*Test)(void *item);

struct node {
  void *item;
  struct node *next;
};

static struct node *top;

void push(void *item) {
  struct node *node = malloc(sizeof *node);
  *node = (struct node){item, top};
  top = node;
}

int count_if(Test test) {
  int count = 0;
  for (struct node *node = top; node; node = node->next)
    if (test(node->item))
      count++;
  return count;
}

int any(Test test) {
  for (struct node *node = top; node; node = node->next)
    if (test(node->item))
      return 1;
  return 0;
}

void push_unless_any(void *item, Test test) {
  if (test(item) && !any(test))
    push(item);
}

int top_passes_one(Test test, Test other_test) {
  return top && test(top->item) && !other_test(top->item);
}

int remove_if(Test test) {
  int count = 0;
  for (struct node **link = &top; *link;) {
    struct node *node = *link;
    if (test(node->item)) {
      *link = node->next;
      free(node);
      count++;
    } else {
      link = &node->next;
    }
  }
  return count;
}
