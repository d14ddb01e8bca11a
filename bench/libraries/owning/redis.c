// The operations of plain.c as calls of the functions and macros of Redis's adlist.
#include <stddef.h>

#include "adlist.h"

list *create(void (*destroy)(void *item), int (*match)(void *a, void *b)) {
  list *sequence = listCreate();
  listSetFreeMethod(sequence, destroy);
  listSetMatchMethod(sequence, match);
  return sequence;
}

void clear(list *sequence) {
  listEmpty(sequence);
}

void release(list *sequence) {
  listRelease(sequence);
}

void push_front(list *sequence, void *item) {
  listAddNodeHead(sequence, item);
}

void push_back(list *sequence, void *item) {
  listAddNodeTail(sequence, item);
}

unsigned long length(list *sequence) {
  return listLength(sequence);
}

listNode *find(list *sequence, void *key) {
  return listSearchKey(sequence, key);
}

void *item_at(list *sequence, int index) {
  listNode *node = index < 0 ? NULL : listIndex(sequence, index);
  return node ? listNodeValue(node) : NULL;
}

void *item_of(listNode *node) {
  return listNodeValue(node);
}

void insert_before(list *sequence, listNode *node, void *item) {
  listInsertNode(sequence, node, item, 0);
}

void insert_after(list *sequence, listNode *node, void *item) {
  listInsertNode(sequence, node, item, 1);
}

void erase(list *sequence, listNode *node) {
  listDelNode(sequence, node);
}

void rotate_left(list *sequence) {
  listRotateHeadToTail(sequence);
}

void rotate_right(list *sequence) {
  listRotateTailToHead(sequence);
}

void join(list *sequence, list *other) {
  listJoin(sequence, other);
}

void for_each(list *sequence, void (*visit)(void *item)) {
  listIter *iterator = listGetIterator(sequence, AL_START_HEAD);
  for (listNode *node; (node = listNext(iterator));)
    visit(listNodeValue(node));
  listReleaseIterator(iterator);
}
