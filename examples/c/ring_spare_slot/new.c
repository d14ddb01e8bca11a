// expect: refuted with --reference old.c -DBUG
/* BUG: wrong result. A ring array with one spare slot wraps its positions at the capacity instead
 * of the slot count, so a full ring looks empty. */
#include <stdlib.h>
static int *slot, limit, in, out;
#ifdef BUG
static int after(int i) {
  return (i + 1) % limit;
}
#else
static int after(int i) {
  return (i + 1) % (limit + 1);
}
#endif
static int held(void) {
  return out <= in ? in - out : limit + 1 - out + in;
}
void ring_open(int n) {
  free(slot);
  slot = calloc(n + 1, sizeof *slot);
  limit = n;
  in = out = 0;
}
int push(int v) {
  if (held() == limit)
    return -1;
  slot[in] = v;
  in = after(in);
  return 0;
}
int pop(void) {
  if (in == out)
    return -1;
  int v = slot[out];
  out = after(out);
  return v;
}
