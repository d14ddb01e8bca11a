// expect: proved with --reference signs.c
// expect: refuted with --reference signs.c -DSIGNED_SIZE
// expect: refuted with --reference signs.c -DSIGNED_PLACE
// expect: refuted with --reference signs.c -DWIDENS_LAST
// expect: refuted with --reference signs.c -DBOTH_NEGATIVE
// expect: refuted with --reference signs.c -DBOTH_OUTSIDE
// expect: refuted with --reference signs.c -DTWO_IS_TRUE
// expect: unknown with --reference signs.c -DCOUNTS_PAST_INT --method is_natural
// expect: unknown with --reference signs.c -DCOUNTS_TO_MAX --method has_successor
// Unsigned ints that wrap, and bit operators on truth values.
// The last two flaws take too many rounds for the search to find them.
#include <stdlib.h>

static struct node {
  struct node *next;
} *top;
static size_t size;
static unsigned places = 1;

void grow(void) {
  struct node *node = malloc(sizeof *node);
  node->next = top;
  top = node;
  size++;
  places++;
}

int is_position(int position) {
#if defined SIGNED_SIZE
  return position < (long)size;
#elif defined BOTH_NEGATIVE
  const int none = top ? (int)size : -1;
  return (size_t)position < (size_t)none;
#else
  return !(size <= position);
#endif
}

int is_place(unsigned position) {
#ifdef SIGNED_PLACE
  return (int)position < (int)places;
#endif
  return position < places;
}

int is_outside(int position) {
  const int is_before = position < 0, is_after = position > (int)size;
#if defined BOTH_OUTSIDE
  return is_before & is_after;
#elif defined TWO_IS_TRUE
  return (is_before ? 2 : 0) | is_after;
#endif
  return (is_before | is_after) & ((is_before & is_after) ^ 1);
}

int last_position(void) {
#ifdef WIDENS_LAST
  const long last = places - 1 - 1;
  return last < 0 ? -1 : last > 9 ? 0 : (int)size - 1;
#endif
  return size - 1;
}

int is_natural(unsigned number) {
  unsigned i = 0;
#ifdef COUNTS_PAST_INT
  while (i < number)
    i++;
#endif
  return (int)i >= 0;
}

int has_successor(int number) {
  int i = 0;
#ifdef COUNTS_TO_MAX
  while (i < number)
    i++;
#endif
  return i + 1 > 0;
}
