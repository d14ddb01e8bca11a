// expect: proved with --reference counter.c --method counter_init --method counter_tick
// says: counter_init(&c, best)
// expect: refuted with --reference counter.c -DSTATUS --method counter_init --method counter_tick
// expect: refuted with --reference counter.c -DHIGH --method counter_init --method counter_tick
// says: integer overflow
// expect: refuted with --reference counter.c -DKEEPS_VALUE
// says: &(int){
#include <limits.h>

struct counter {
  int ticks, spare, value;
};

int counter_init(struct counter *c, int best) {
  *c = (struct counter){.value = best};
#ifdef HIGH
  c->spare = INT_MAX - 3;
#endif
#ifdef STATUS
  return 1;
#else
  return 0;
#endif
}

int counter_tick(struct counter *c) {
#ifdef HIGH
  c->spare++;
#endif
  c->ticks += 1;
  return c->ticks;
}

void counter_swap(struct counter *c, int *value) {
  const int given = *value;
#ifndef KEEPS_VALUE
  *value = c->value;
#endif
  c->value = given;
}
