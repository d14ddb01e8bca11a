// The reference for counter_other.c: a caller's struct without nodes, and an in-out parameter.
struct counter {
  int count;
  int best;
};

int counter_init(struct counter *c, int best) {
  c->count = 0;
  c->best = best;
  return 0;
}

int counter_tick(struct counter *c) {
  return ++c->count;
}

void counter_swap(struct counter *c, int *value) {
  const int old = c->best;
  c->best = *value;
  *value = old;
}
