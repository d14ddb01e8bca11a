// The reference of items_flaws.c: a sorted list of the client's items, in which ties keep their order.
#include <stdlib.h>

typedef int (*Compare)(const void *a, const void *b);
typedef void (*Destroy)(void *item);

struct node {
  void *item;
  struct node *next;
};

typedef struct bag {
  struct node *first;
  Compare compare;
  Destroy destroy;
} Bag;

Bag *bag_new(Compare compare, Destroy destroy) {
  Bag *bag = malloc(sizeof *bag);
  *bag = (Bag){NULL, compare, destroy};
  return bag;
}

void bag_add(Bag *bag, void *item) {
  struct node **link = &bag->first;
  while (*link && bag->compare((*link)->item, item) <= 0)
    link = &(*link)->next;
  struct node *node = malloc(sizeof *node);
  *node = (struct node){item, *link};
  *link = node;
}

void *bag_find(Bag *bag, const void *key) {
  for (struct node *node = bag->first; node; node = node->next)
    if (bag->compare(node->item, key) == 0)
      return node->item;
  return NULL;
}

void *bag_at(Bag *bag, unsigned index) {
  struct node *node = bag->first;
  for (; node && index > 0; index--)
    node = node->next;
  return node ? node->item : NULL;
}

void bag_remove_if(Bag *bag, int (*test)(void *item, void *context), void *context) {
  for (struct node **link = &bag->first; *link;) {
    struct node *node = *link;
    if (test(node->item, context)) {
      *link = node->next;
      free(node);
    } else {
      link = &node->next;
    }
  }
}

void bag_each(Bag *bag, void (*visit)(void *item, void *context), void *context) {
  for (struct node *node = bag->first; node; node = node->next)
    visit(node->item, context);
}

void bag_free(Bag *bag) {
  while (bag->first) {
    struct node *node = bag->first;
    bag->first = node->next;
    if (bag->destroy)
      bag->destroy(node->item);
    free(node);
  }
  free(bag);
}
