// expect: proved with --reference identity.c
// expect: proved with --reference identity.c -DLOGS
// expect: refuted with --reference identity.c -DLOGS_UNSET
// says: use of an unset value
// expect: unknown with --reference identity.c -DLOGS_INT_AS_STRING
// says: a call of fprintf
// expect: unknown with --reference identity.c -DCOUNTS_PAST_ARGUMENT
// says: arithmetic that may overflow
// expect: unknown with --reference identity.c -DCOUNTS_IN_CALLEE
// says: arithmetic that may overflow
// expect: unknown with --reference identity.c -DCOUNTS_BY_RECURSION
// says: arithmetic that may overflow
// expect: unknown with --reference identity.c -DLENGTH_IN_TYPE
// says: this array of variable length
// expect: unknown with --reference identity.c -DLENGTH_IN_CAST
// says: this array of variable length
// expect: unknown with --reference identity.c -DSTEPS_ITS_PLACE
// says: the order of evaluation
// expect: proved with --reference identity.c -DSTEPS_ANOTHER_MEMBER
// expect: unknown with --reference identity.c -DNARROW_ARGUMENT
// says: with other arguments than it takes
// expect: unknown with --reference identity.c -DRESERVED_CASE
// says: a case with this value
// expect: unknown with --reference identity.c -DRENAMED
// says: assembly code
// expect: unknown with --reference identity.c -DFILE_ASSEMBLY
// says: assembly code
// expect: unknown with --reference identity.c -DSECTION
// says: the attribute `section`
// expect: unknown with --reference identity.c -DFLEXIBLE=1
// expect: refuted with --reference identity.c -DFLEXIBLE=0
// says: out of bounds
// expect: proved with --reference identity.c -DEMPTY_STRUCTS
// expect: refuted with --reference identity.c -DCLEARS_GAP
// says: returns 0
// expect: refuted with --reference identity.c -DCOPIES_GAP
// says: out of bounds
// expect: unknown with --reference identity.c -DNO_RETURN=_Noreturn
// says: a return from die
// expect: unknown with --reference identity.c -DNO_RETURN=__attribute__((noreturn))
// says: a return from die
// expect: unknown with --reference identity.c -DLARGE_STRUCT
// says: an array
// expect: unknown with --reference identity.c -DBREAKS_IN_CONDITION
// says: in the condition or step of a loop
// expect: unknown with --reference identity.c -DCONTINUES_IN_STEP
// says: in the condition or step of a loop
// expect: unknown with --reference identity.c -DRETURNS_FROM_OPERAND
// says: the order of evaluation
// expect: refuted with --reference identity.c -DWRITES_CONSTANT=&limit
// says: write to a constant
// expect: refuted with --reference identity.c -DWRITES_CONSTANT=table
// says: write to a constant
// expect: refuted with --reference identity.c -DWRITES_CONSTANT=&table[0]
// says: write to a constant
// expect: refuted with --reference identity.c -DCLEARS_PADDING
// expect: proved with --reference identity.c -DCLEARS_OWN_PADDING
// expect: refuted with --reference identity.c -DREADS_ITSELF
// says: use of an unset value
// Each macro adds code that has no bearing on the result, and that is easy to pass over.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined RENAMED
void perror(const char *) __asm__("abort");
#elif defined FILE_ASSEMBLY
__asm__(".set perror, abort");
#elif defined SECTION
__attribute__((section(".init_array"), used)) static void (*first)(void) = abort;
#endif

#ifdef NO_RETURN
NO_RETURN static void die(void);
static void die(void) {
}
#endif

struct mixed {
  long first;
  long double second;
};

struct padded {
  int first;
  long last;
};

static const long limit = 1, table[1] = {1};

static int stop(void) {
  abort();
}

static int next(int i) {
  return i + 1;
}

static void count(int i, int n) {
  if (i <= n)
    count(i + 1, n);
}

void idle(int n) {
#if defined COUNTS_PAST_ARGUMENT
  for (int i = 0; i <= n; i++)
    continue;
#elif defined COUNTS_IN_CALLEE
  for (int i = 0; i <= n; i = next(i))
    continue;
#elif defined COUNTS_BY_RECURSION
  count(0, n);
#endif
}

long identity(long n) {
#if defined LOGS
  fprintf(stderr, "%s: %ld%%\n", "identity", n);
#elif defined LOGS_UNSET
  int unset;
  fprintf(stderr, "%d\n", unset);
#elif defined LOGS_INT_AS_STRING
  fprintf(stderr, "%s\n", n);
#elif defined LENGTH_IN_TYPE
  int(*rows)[stop()];
#elif defined LENGTH_IN_CAST
  (void)(int(*)[stop()])0;
#elif defined RESERVED_CASE
  switch (n)
  case LONG_MIN + (0x5eedL << 32): // VALUE_UNSET
    return 0;
#elif defined FLEXIBLE
  struct {
    long length;
    int items[];
  } *block = malloc(sizeof *block + FLEXIBLE * sizeof(int));
  block->items[1 - FLEXIBLE] = 0;
  free(block);
#elif defined EMPTY_STRUCTS
  struct {
    long n;
    struct {
    } nothing[4096][4096][4096];
  } holder;
#elif defined CLEARS_GAP
  struct {
    long first, padding, second, last;
  } pair = {0, 0, n};
  memset((struct mixed *)&pair, 0, sizeof(struct mixed));
  n = pair.second;
#elif defined COPIES_GAP
  long first = 0;
  const struct mixed copy = *(struct mixed *)&first;
#elif defined CLEARS_PADDING
  struct {
    int first, second;
    long last;
  } triple = {0, 1, 0};
  void *untyped = &triple;
  struct padded *view = untyped;
  memset(view, 0, sizeof *view);
  n = triple.second ? n : 0;
#elif defined CLEARS_OWN_PADDING
  struct padded pair;
  memset(&pair, 0, sizeof pair);
  n = pair.last ? 0 : n;
#elif defined BREAKS_IN_CONDITION
  do {
    while (({
      break;
      1;
    }))
      continue;
    return n;
  } while (0);
  return 0;
#elif defined CONTINUES_IN_STEP
  do {
    for (int first = 1; first; ({
           if (first) {
             first = 0;
             continue;
           }
         }))
      continue;
    return n;
  } while (0);
  return 0;
#elif defined RETURNS_FROM_OPERAND
  long *nowhere = NULL;
  return ({
           return n;
           0;
         }) +
         *nowhere;
#elif defined WRITES_CONSTANT
  *(long *)WRITES_CONSTANT = 1;
#elif defined READS_ITSELF
  struct padded pair = {1, pair.first}, *view = &pair;
  n = view->last ? 0 : n;
#elif defined STEPS_ITS_PLACE
  long *place = &n;
  *place = (*place)++;
#elif defined STEPS_ANOTHER_MEMBER
  struct {
    long taken, next;
  } tickets = {0, 0}, *view = &tickets;
  view->taken = view->next++;
#elif defined NARROW_ARGUMENT
  long widened();
  n = widened(-1) == -1 ? n : 0;
#elif defined NO_RETURN
  die();
#elif defined LARGE_STRUCT
  struct {
    int items[4000];
  } original = {0}, copy = original;
#elif defined RENAMED || defined FILE_ASSEMBLY
  perror("identity");
#endif
  return n;
}

#ifdef NARROW_ARGUMENT
long widened(n) long n;
{ return n; }
#endif
