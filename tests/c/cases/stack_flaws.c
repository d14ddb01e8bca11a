// expect: proved with --reference stack.c
// expect: refuted with --reference stack.c -DLEAK_NODE
// says: has lost an allocated node
// expect: refuted with --reference stack.c -DLEAK_AT_END
// says: has lost an allocated node
// expect: refuted with --reference stack.c -DLEAK_HANDLE
// says: has lost an allocated stack
// expect: refuted with --reference stack.c -DDOUBLE_FREE
// says: double free
// expect: refuted with --reference stack.c -DUSE_AFTER_FREE
// says: use after free
// expect: refuted with --reference stack.c -DHANDLE_AFTER_FREE
// says: use after free
// expect: refuted with --reference stack.c -DUNSET_FIELD
// says: use of an unset value
// expect: refuted with --reference stack.c -DUNSET_LOCAL
// says: use of an unset value
// expect: refuted with --reference stack.c -DUNSET_OUT
// says: out untouched
// expect: refuted with --reference stack.c -DNO_RETURN
// says: use of an unset value
// expect: refuted with --reference stack.c -DDANGLING
// says: whose block has ended
// expect: refuted with --reference stack.c -DBAD_FREE
// says: free of what malloc did not return
// expect: refuted with --reference stack.c -DSMALL_BLOCK
// says: out of bounds
// expect: refuted with --reference stack.c -DNARROW_COUNT
// says: size(s)
// expect: refuted with --reference stack.c -DBELOW_ZERO
// says: 4294967295
// expect: refuted with --reference stack.c -DDIFFERENCE
// says: integer overflow
// expect: refuted with --reference stack.c -DTRUNCATED
// expect: refuted with --reference stack.c -DSHARED_COUNT
// says: s2 = create()
// expect: refuted with --reference stack.c -DTOUCHES_OUT
// says: out untouched
// expect: refuted with --reference stack.c -DNEEDS_OUT
// says: pop(s, NULL)
// expect: refuted with --reference stack.c -DNEEDS_HANDLE
// says: destroy(NULL)
// expect: refuted with --reference stack.c -DPRINTS
// says: prints "empty\n"
// expect: refuted with --reference stack.c -DEXITS
// says: exits
// expect: unknown with --reference stack.c -DFLOAT
// says: a floating-point conversion
// expect: unknown with --reference stack.c -DORDER
// says: order of evaluation
// expect: unknown with --reference stack.c -DCLEANUP
// says: the attribute `cleanup`
// expect: unknown with --reference stack.c -DASSEMBLY
// says: assembly code
// A stack with a count. Each macro plants one flaw, or one construct that is not supported.
#include <stdio.h>
#include <stdlib.h>

struct node {
  struct node *next;
#ifdef TRUNCATED
  short item;
#else
  int item;
#endif
};

typedef struct stack {
  struct node *head;
#ifdef NARROW_COUNT
  unsigned char count;
#else
  unsigned count;
#endif
} Stack;

#ifdef SHARED_COUNT
static unsigned shared;
#define COUNT(s) shared
#else
#define COUNT(s) (s)->count
#endif

Stack *create(void) {
  Stack *s = malloc(sizeof *s);
#ifndef UNSET_FIELD
  s->head = NULL;
#endif
  COUNT(s) = 0;
  return s;
}

void push(Stack *s, int value) {
#ifdef SMALL_BLOCK
  struct node *n = malloc(sizeof n);
#else
  struct node *n = malloc(sizeof *n);
#endif
  n->item = value;
  n->next = s->head;
  s->head = n;
  COUNT(s)++;
}

int pop(Stack *s, int *out) {
  struct node *n = s->head;
  if (n == NULL) {
#if defined TOUCHES_OUT
    if (out)
      *out = 0;
#elif defined PRINTS
    puts("empty");
#elif defined EXITS
    exit(1);
#elif defined BELOW_ZERO
    s->count--;
#endif
    return 0;
  }
  s->head = n->next;
  COUNT(s)--;
#ifdef USE_AFTER_FREE
  free(n);
#endif
#if defined NEEDS_OUT
  *out = n->item;
#elif !defined UNSET_OUT
  if (out)
    *out = n->item;
#endif
#if defined BAD_FREE
  free(&n->item);
#elif defined DOUBLE_FREE
  free(n);
  free(n);
#elif !defined LEAK_NODE && !defined USE_AFTER_FREE
  free(n);
#endif
  return 1;
}

static struct node *advance(struct node **cursor) {
  struct node *n = *cursor;
  *cursor = n ? n->next : NULL;
  return n;
}

static void spoil(int *found) {
  *found = 0;
}

int has(const Stack *s, int value) {
#if defined UNSET_LOCAL
  int found;
#elif defined CLEANUP
  __attribute__((cleanup(spoil))) int found = 0;
#else
  int found = 0;
#endif
  struct node *cursor = s->head;
#ifdef ORDER
  if (advance(&cursor) == advance(&cursor))
    return 0;
  cursor = s->head;
#endif
  for (struct node *n; !found && (n = advance(&cursor));)
#if defined DIFFERENCE
    found = n->item - value == 0;
#elif defined FLOAT
    found = (double)n->item == value;
#else
    found = n->item == value;
#endif
#ifdef NO_RETURN
  if (found)
#endif
    return found;
}

unsigned size(const Stack *s) {
#ifdef ASSEMBLY
  __asm__("nop");
#endif
#ifdef DANGLING
  const unsigned *count;
  {
    unsigned copy = s->count;
    count = &copy;
  }
  return *count;
#else
  return COUNT(s);
#endif
}

void destroy(Stack *s) {
#ifndef NEEDS_HANDLE
  if (!s)
    return;
#endif
#ifdef HANDLE_AFTER_FREE
  free(s);
#endif
#ifndef LEAK_AT_END
  for (int dropped; s->head;)
    pop(s, &dropped);
#endif
#if !defined LEAK_HANDLE && !defined HANDLE_AFTER_FREE
  free(s);
#endif
}
