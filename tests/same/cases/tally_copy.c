// tally.c with other names, and its declarations in another order. Each macro plants a difference.
#include <stdio.h>
#include <stdlib.h>

struct entry {
#ifdef WIDER
  unsigned short count;
#else
  unsigned char count;
#endif
  struct entry *high;
  int value;
  struct entry *low;
};

#ifdef SWAPPED
static unsigned pepper = 7, digest = 3;
#else
static unsigned pepper = 3, digest = 7;
#endif
static struct entry *top;

void tally_forget(void) {
  top = NULL;
}

static unsigned total(const struct entry *e) {
  return e ? total(e->low) * 2 + e->count + total(e->high) : 0;
}

void tally_print(void) {
#ifdef TEXT
  printf("%u,%u\n", total(top), digest);
#else
  printf("%u %u\n", total(top), digest);
#endif
}

static struct entry **place_of(int value) {
  struct entry **place = &top;
  while (*place && (*place)->value != value)
    place = value < (*place)->value ? &(*place)->low : &(*place)->high;
  return place;
}

void tally_add(int value) {
  struct entry **place = place_of(value);
  if (!*place) {
#ifdef UNSET
    *place = malloc(sizeof **place);
#else
    *place = calloc(1, sizeof **place);
#endif
    (*place)->value = value;
  }
  (*place)->count += 100;
  digest = (digest << 5 ^ (unsigned)value) + pepper;
  pepper++;
}
