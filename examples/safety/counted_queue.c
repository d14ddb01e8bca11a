// expect: proved
// expect: refuted with -DBUG
// says: null dereference
// A queue whose size is all that keeps its walks within the list. With -DBUG, one goes too far.
#include <assert.h>
#include <stdlib.h>

int __VERIFIER_nondet_int(void);

struct item {
  int value;
  struct item *next;
};

struct queue {
  struct item *first, *last;
  int size;
};

static void enqueue(struct queue *queue, int value) {
  struct item *item = malloc(sizeof *item);
  item->value = value;
  item->next = NULL;
  if (queue->size == 0)
    queue->first = item;
  else
    queue->last->next = item;
  queue->last = item;
  queue->size++;
}

static void dequeue(struct queue *queue) {
  struct item *item = queue->first;
  queue->first = item->next;
  queue->size--;
  free(item);
}

static int get(const struct queue *queue, int index) {
#ifdef BUG
  if (index < 0 || index > queue->size)
#else
  if (index < 0 || index >= queue->size)
#endif
    return -1;
  const struct item *item = queue->first;
  for (int i = 0; i < index; i++)
    item = item->next;
  return item->value;
}

int main(void) {
  struct queue *queue = calloc(1, sizeof *queue);
  while (__VERIFIER_nondet_int()) {
    if (queue->size > 0 && __VERIFIER_nondet_int())
      dequeue(queue);
    else
      enqueue(queue, __VERIFIER_nondet_int());
    get(queue, __VERIFIER_nondet_int());
  }
  while (queue->size > 0)
    dequeue(queue);
  assert(queue->first == NULL);
  free(queue);
  return 0;
}
