// expect: proved with --reference desks.c
// expect: refuted with --reference desks.c -DSTAYS_OPEN
// expect: refuted with --reference desks.c -DLAST_STAYS_OPEN
// expect: unknown with --reference desks.c -DMAY_FAIL
// says: a null handle where several structures share
// The globals outlive the last handle, the first constructor never returns, and with MAY_FAIL one
// that fails changes what the other handles see.
#include <stdlib.h>

struct desk {
  int tickets;
};

static int open;

struct desk *desk_load(void) {
  exit(1);
}

struct desk *desk_new(int size) {
  open++;
#ifdef MAY_FAIL
  if (size < 0)
    return NULL;
#endif
  return calloc(1, sizeof(struct desk));
}

void desk_queue(struct desk *desk) {
  desk->tickets++;
}

void desk_free(struct desk *desk) {
  free(desk);
#if defined LAST_STAYS_OPEN
  if (open != 1)
    open--;
#elif !defined STAYS_OPEN
  open--;
#endif
}

int desks_open(struct desk *desk) {
  return open;
}
