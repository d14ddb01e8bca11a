// The operations of plain.c as calls of clibs/list, whose client makes and frees the nodes.
#include "list.h"

list_t *create(void (*destroy)(void *item), int (*match)(void *a, void *b)) {
  list_t *sequence = list_new();
  sequence->free = destroy;
  sequence->match = match;
  return sequence;
}

void release(list_t *sequence) {
  list_destroy(sequence);
}

void push_front(list_t *sequence, void *item) {
  list_lpush(sequence, list_node_new(item));
}

void push_back(list_t *sequence, void *item) {
  list_rpush(sequence, list_node_new(item));
}

static void *unwrap(list_node_t *node) {
  void *item = node ? node->val : NULL;
  LIST_FREE(node);
  return item;
}

void *pop_front(list_t *sequence) {
  return unwrap(list_lpop(sequence));
}

void *pop_back(list_t *sequence) {
  return unwrap(list_rpop(sequence));
}

unsigned long length(list_t *sequence) {
  return sequence->len;
}

list_node_t *find(list_t *sequence, void *key) {
  return list_find(sequence, key);
}

void *item_at(list_t *sequence, int index) {
  list_node_t *node = index < 0 ? NULL : list_at(sequence, index);
  return node ? node->val : NULL;
}

void *item_of(list_node_t *node) {
  return node->val;
}

void erase(list_t *sequence, list_node_t *node) {
  list_remove(sequence, node);
}

void for_each(list_t *sequence, void (*visit)(void *item)) {
  list_iterator_t *iterator = list_iterator_new(sequence, LIST_HEAD);
  for (list_node_t *node; (node = list_iterator_next(iterator));)
    visit(node->val);
  list_iterator_destroy(iterator);
}
