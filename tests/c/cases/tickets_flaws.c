// expect: proved with --reference tickets.c
// expect: proved with --reference tickets.c --malloc-fails
// expect: refuted with --reference tickets.c -DONE_NUMBER
// expect: refuted with --reference tickets.c -DONE_RELEASE
// expect: refuted with --reference tickets.c -DFIRST_VISITOR
// expect: unknown with --reference tickets.c -DFIRST_TEST
// says: a predicate that the replacement stores
// expect: refuted with --reference tickets.c --malloc-fails -DUNCHECKED
// expect: refuted with --reference tickets.c -DDISCARD_WRITES
// says: ticket_discard(NULL)
// expect: refuted with --reference tickets.c -DDESTROY_WRITES
// says: ticket_destroy(&(ticket *){NULL})
// expect: refuted with --reference tickets.c -DLEAVES_HANDLE
// says: the client's pointer is not set to NULL
// Flaws that a client sees only with a second ticket, a second callback, or a null handle.
#include <stdio.h>
#include <stdlib.h>

struct ticket {
  void (*release)(void *item);
  int number;
};

#ifdef ONE_NUMBER
static int *const number_of_all = &(int){0};
#define NUMBER (*number_of_all)
#else
#define NUMBER (ticket->number)
#endif

#ifdef ONE_RELEASE
static void (*release_of_all)(void *item);
#define RELEASE release_of_all
#else
#define RELEASE (ticket->release)
#endif

struct ticket *ticket_new(void (*release)(void *item)) {
  struct ticket *ticket = malloc(sizeof *ticket);
  if (!ticket)
    return NULL;
  ticket->number = 0;
  RELEASE = release;
  return ticket;
}

int ticket_exchange(struct ticket *ticket, int number) {
  const int old = NUMBER;
  NUMBER = number;
  return old;
}

int ticket_read(struct ticket *ticket) {
  int *number = malloc(sizeof *number);
#ifndef UNCHECKED
  if (number == NULL)
    return 0;
#endif
  scanf("%d", number);
  NUMBER = *number;
  free(number);
  return 1;
}

void ticket_redeem(struct ticket *ticket, void *item) {
  RELEASE(item);
}

void ticket_show(struct ticket *ticket, void (*visit)(int number)) {
#ifdef FIRST_VISITOR
  static void (*first)(int number);
  visit = first = first ? first : visit;
#endif
  visit(NUMBER);
}

int ticket_admits(void *item, int (*test)(void *item)) {
#ifdef FIRST_TEST
  static int (*first)(void *item);
  test = first = first ? first : test;
#endif
  return test(item) ? 1 : 0;
}

void ticket_discard(struct ticket *ticket) {
#ifdef DISCARD_WRITES
  ticket->number = -1;
#endif
  free(ticket);
}

void ticket_destroy(struct ticket **ticket) {
  struct ticket *old = *ticket;
#ifdef DESTROY_WRITES
  old->number = -1;
#endif
#ifndef LEAVES_HANDLE
  *ticket = NULL;
#endif
  free(old);
}
