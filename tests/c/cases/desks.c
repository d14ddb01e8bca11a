// The reference for desks_shared.c: handles, and the number of those that are open.
#include <stdlib.h>

struct desk {
  struct ticket {
    struct ticket *next;
  } *first;
};

static int open;

struct desk *desk_load(void) {
  exit(1);
}

struct desk *desk_new(int size) {
#ifdef MAY_FAIL
  if (size < 0)
    return NULL;
#endif
  open++;
  return calloc(1, sizeof(struct desk));
}

void desk_queue(struct desk *desk) {
  struct ticket *ticket = malloc(sizeof *ticket);
  ticket->next = desk->first;
  desk->first = ticket;
}

void desk_free(struct desk *desk) {
  for (struct ticket *ticket; (ticket = desk->first); free(ticket))
    desk->first = ticket->next;
  free(desk);
  open--;
}

int desks_open(struct desk *desk) {
  return open;
}
