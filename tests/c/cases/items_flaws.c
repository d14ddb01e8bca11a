// expect: proved with --reference items.c --method bag_new --method bag_add --method bag_find
// says: compare is a comparator; destroy is a destructor
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_find -DUNSTABLE
// says: bag_add(bag, d2)
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_find -DEXPECTS_MINUS_ONE
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_find -DNARROWS_ORDER
// expect: unknown with --reference items.c --method bag_new --method bag_add --method bag_find -DNEGATES_ORDER
// says: more than the sign
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_find -DRETURNS_KEY
// says: returns d1, but items_flaws.c returns d2
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_find -DFINDS_BY_ADDRESS
// expect: unknown with --reference items.c --method bag_new --method bag_add --method bag_find -DREADS_ITEM
// says: a use of the client's `void *` as an address
// expect: proved with --reference items.c --method bag_new --method bag_add --method bag_each
// says: visit is a visitor
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_each -DNEEDS_CONTEXT
// says: bag_each(bag, visit, NULL)
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_each -DVISITS_BACKWARDS
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_each -DSWAPS_CONTEXT
// expect: proved with --reference items.c --method bag_new --method bag_add --method bag_remove_if --method bag_at
// says: test is a predicate
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_remove_if --method bag_at -DREMOVES_ONE
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_remove_if --method bag_at -DREMOVES_ONE_RUN
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_remove_if --method bag_at -DLOSES_CONTEXT
// says: wrong context for a callback
// expect: unknown with --reference items.c --method bag_new --method bag_add --method bag_remove_if --method bag_at -DTESTS_FOR_POSITIVE
// says: more than the sign
// expect: proved with --reference items.c --method bag_new --method bag_add --method bag_free
// expect: proved with --reference items.c --method bag_new --method bag_add --method bag_free -DFREES_WITHOUT_UNLINKING
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_free -DNEEDS_DESTRUCTOR
// says: null dereference
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_free -DSPARES_LAST
// says: calls no destructor
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_free -DDESTROYS_FIRST_AGAIN
// says: calls destroy(d1), destroy(d1)
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_free -DFREES_ITEM
// says: calls free(d1)
// expect: proved with --reference items.c --method bag_new --method bag_add --method bag_at
// expect: refuted with --reference items.c --method bag_new --method bag_add --method bag_at -DCOUNTS_PAST_ZERO
#include <stdlib.h>

typedef int (*Compare)(const void *a, const void *b);
typedef void (*Destroy)(void *item);

struct link {
  struct link *next, *previous;
  void *item;
};

typedef struct bag {
  Destroy destroy;
  Compare compare;
  struct link *head, *tail;
} Bag;

static void ignore(void *item) {}

Bag *bag_new(Compare compare, Destroy destroy) {
  Bag *bag = calloc(1, sizeof *bag);
  bag->compare = compare;
#ifdef NEEDS_DESTRUCTOR
  bag->destroy = destroy;
#else
  bag->destroy = destroy ? destroy : ignore;
#endif
  return bag;
}

static int comes_before(Bag *bag, void *a, void *b) {
#if defined UNSTABLE
  return bag->compare(a, b) <= 0;
#elif defined EXPECTS_MINUS_ONE
  return bag->compare(a, b) == -1;
#elif defined NARROWS_ORDER
  return (signed char)bag->compare(a, b) < 0;
#elif defined NEGATES_ORDER
  return -bag->compare(b, a) < 0;
#else
  return bag->compare(a, b) <= -1;
#endif
}

void bag_add(Bag *bag, void *item) {
  struct link *next = bag->head, *link = malloc(sizeof *link);
  while (next && !comes_before(bag, item, next->item))
    next = next->next;
  link->item = item;
  link->next = next;
  link->previous = next ? next->previous : bag->tail;
  *(link->previous ? &link->previous->next : &bag->head) = link;
  *(next ? &next->previous : &bag->tail) = link;
}

void *bag_find(Bag *bag, const void *key) {
  struct link *link = bag->head;
#ifdef FINDS_BY_ADDRESS
  while (link && link->item != key)
#else
  while (link && bag->compare(key, link->item))
#endif
    link = link->next;
#ifdef READS_ITEM
  if (link && *(int *)link->item == 7)
    return NULL;
#endif
#ifdef RETURNS_KEY
  return link ? (void *)key : NULL;
#else
  return link ? link->item : NULL;
#endif
}

// The count wraps around when the loop ends.
void *bag_at(Bag *bag, unsigned index) {
  struct link *link = bag->head;
  while (index-- && link)
    link = link->next;
#ifdef COUNTS_PAST_ZERO
  if (index > 0)
    return NULL;
#endif
  return link ? link->item : NULL;
}

static void cut(Bag *bag, struct link *link) {
  *(link->previous ? &link->previous->next : &bag->head) = link->next;
  *(link->next ? &link->next->previous : &bag->tail) = link->previous;
  free(link);
}

void bag_remove_if(Bag *bag, int (*test)(void *item, void *context), void *context) {
  _Bool has_cut = 0;
  for (struct link *link = bag->head, *next; link; link = next) {
    next = link->next;
#if defined LOSES_CONTEXT
    if (test(link->item, NULL)) {
#elif defined TESTS_FOR_POSITIVE
    if (test(link->item, context) > 0) {
#else
    if (test(link->item, context)) {
#endif
      cut(bag, link);
      has_cut = 1;
#ifdef REMOVES_ONE
      return;
#endif
#ifdef REMOVES_ONE_RUN
    } else if (has_cut) {
      return;
#endif
    }
  }
}

void bag_each(Bag *bag, void (*visit)(void *item, void *context), void *context) {
#ifdef NEEDS_CONTEXT
  if (!context)
    return;
#endif
#ifdef VISITS_BACKWARDS
  for (struct link *link = bag->tail; link; link = link->previous)
#else
  for (struct link *link = bag->head; link; link = link->next)
#endif
#ifdef SWAPS_CONTEXT
    visit(context, link->item);
#else
    (*visit)(link->item, context);
#endif
}

void bag_free(Bag *bag) {
#ifdef DESTROYS_FIRST_AGAIN
  if (bag->head)
    bag->destroy(bag->head->item);
#endif
#ifdef FREES_WITHOUT_UNLINKING
  for (struct link *link = bag->head, *next; link; link = next) {
    next = link->next;
    bag->destroy(link->item);
    free(link);
  }
  bag->head = NULL;
#endif
  while (bag->head) {
    struct link *link = bag->head;
#if defined SPARES_LAST
    if (link->next)
      bag->destroy(link->item);
#elif defined FREES_ITEM
    free(link->item);
#else
    bag->destroy(link->item);
#endif
    cut(bag, link);
  }
  free(bag);
}
