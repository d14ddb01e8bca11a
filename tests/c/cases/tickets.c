// The reference for tickets_flaws.c: a handle that is destroyed through its address.
#include <stdio.h>
#include <stdlib.h>

struct ticket {
  int number;
  void (*release)(void *item);
};

struct ticket *ticket_new(void (*release)(void *item)) {
  struct ticket *ticket = malloc(sizeof *ticket);
  if (ticket)
    *ticket = (struct ticket){0, release};
  return ticket;
}

int ticket_exchange(struct ticket *ticket, int number) {
  const int old = ticket->number;
  ticket->number = number;
  return old;
}

int ticket_read(struct ticket *ticket) {
  int *number = malloc(sizeof *number);
  if (!number)
    return 0;
  scanf("%d", number);
  ticket->number = *number;
  free(number);
  return 1;
}

void ticket_redeem(struct ticket *ticket, void *item) {
  ticket->release(item);
}

void ticket_show(struct ticket *ticket, void (*visit)(int number)) {
  visit(ticket->number);
}

int ticket_admits(void *item, int (*test)(void *item)) {
  return test(item) != 0;
}

void ticket_discard(struct ticket *ticket) {
  free(ticket);
}

void ticket_destroy(struct ticket **ticket) {
  free(*ticket);
  *ticket = NULL;
}
