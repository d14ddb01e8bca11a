// expect: proved with --reference texts.c
// says: frees; peek returns a string that the client only reads
// expect: proved with --reference texts.c -DPOPS_A_COPY
// expect: proved with --reference texts.c -DENDS_BY_HAND
// expect: refuted with --reference texts.c -DKEEPS_ARGUMENT
// expect: refuted with --reference texts.c -DNO_ROOM_FOR_END
// says: out of bounds
// expect: refuted with --reference texts.c -DNO_END
// says: use of an unset value
// expect: refuted with --reference texts.c -DNEVER_COPIES
// says: use of an unset value
// expect: refuted with --reference texts.c -DFIXED_SIZE
// says: out of bounds
// expect: refuted with --reference texts.c -DPOPS_FREED
// says: use after free
// expect: refuted with --reference texts.c -DPOPS_A_COPY -DKEEPS_ORIGINAL
// says: has lost an allocated char
// expect: refuted with --reference texts.c -DPEEKS_A_COPY
// says: has lost an allocated char
// expect: refuted with --reference texts.c -DSHARES_EQUAL_TEXT
// expect: refuted with --reference texts.c -DERASE_LEAKS
// says: has lost an allocated char
// expect: refuted with --reference texts.c -DERASE_FREES_KEY
// says: free of what malloc did not return
// expect: refuted with --reference texts.c -DCOMPARES_ADDRESSES
// expect: refuted with --reference texts.c -DCOMPARES_PREFIX
// expect: refuted with --reference texts.c -DIGNORES_CASE
// expect: refuted with --reference texts.c -DBUFFER_UNTERMINATED
// says: without a terminator
// expect: refuted with --reference texts.c -DBUFFER_OVERFLOWS
// says: out of bounds
// expect: refuted with --reference texts.c -DBUFFER_CUT_EARLY
// expect: refuted with --reference texts.c -DBUFFER_CLEARED
// says: buffer untouched
// expect: refuted with --reference texts.c -DBUFFER_SET
// says: buffer untouched
// expect: unknown with --reference texts.c -DTEXT_AS_FORMAT
// says: a call of printf
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cell {
  struct cell *below;
  char *word;
};

static struct cell *stack;

static void *allocate(size_t size) {
  void *block = malloc(size);
  if (!block)
    exit(1);
  return block;
}

static char *duplicate(const char *text) {
  const size_t length = strlen(text);
#if defined NO_ROOM_FOR_END
  char *copy = allocate(length);
#elif defined FIXED_SIZE
  char *copy = allocate(256);
#else
  char *copy = allocate((length + 1) * sizeof *copy);
#endif
#if defined ENDS_BY_HAND || defined NO_END
  memcpy(copy, text, length);
#elif !defined NEVER_COPIES
  strcpy(copy, text);
#endif
#ifdef ENDS_BY_HAND
  copy[length] = '\0';
#endif
  return copy;
}

void push(const char *text) {
  struct cell *cell = allocate(sizeof *cell);
#if defined KEEPS_ARGUMENT
  cell->word = (char *)text;
#elif defined SHARES_EQUAL_TEXT
  cell->word = stack && !strcmp(stack->word, text) ? stack->word : duplicate(text);
#else
  cell->word = duplicate(text);
#endif
  cell->below = stack;
  stack = cell;
}

char *pop(void) {
  if (stack == NULL)
    return NULL;
  struct cell old = *stack;
  free(stack);
  stack = old.below;
#ifdef POPS_A_COPY
  char *copy = duplicate(old.word);
#ifndef KEEPS_ORIGINAL
  free(old.word);
#endif
  return copy;
#endif
#ifdef POPS_FREED
  free(old.word);
#endif
  return old.word;
}

const char *peek(void) {
#ifdef PEEKS_A_COPY
  return stack ? duplicate(stack->word) : NULL;
#endif
  return stack ? stack->word : NULL;
}

int copy_top(char *buffer, size_t size) {
#ifdef BUFFER_SET
  if (size > 0 && !stack)
    memset(buffer, 0, 1);
#endif
#ifdef BUFFER_CLEARED
  if (size > 0)
    *buffer = '\0';
#endif
  if (!stack)
    return 0;
  if (size == 0)
    return 1;
#if defined BUFFER_OVERFLOWS
  strcpy(buffer, stack->word);
#else
  strncpy(buffer, stack->word, size);
#endif
#if defined BUFFER_CUT_EARLY
  buffer[size > 1 ? size - 2 : 0] = '\0';
#elif !defined BUFFER_UNTERMINATED
  buffer[size - 1] = '\0';
#endif
  return 1;
}

static int differs(const char *a, const char *b) {
#if defined COMPARES_ADDRESSES
  return a != b;
#elif defined COMPARES_PREFIX
  return strncmp(a, b, strlen(b));
#elif defined IGNORES_CASE
  return strcasecmp(a, b);
#else
  return strcmp(a, b);
#endif
}

int erase(const char *text) {
  struct cell *above = NULL, *cell = stack;
  for (; cell && differs(cell->word, text); cell = cell->below)
    above = cell;
  if (!cell)
    return 0;
  if (above)
    above->below = cell->below;
  else
    stack = cell->below;
#if defined ERASE_FREES_KEY
  free((char *)text);
#elif !defined ERASE_LEAKS
  free(cell->word);
#endif
  free(cell);
  return 1;
}

void show(void) {
  for (const struct cell *cell = stack; cell; cell = cell->below)
#ifdef TEXT_AS_FORMAT
    printf(cell->word), putchar('\n');
#else
    puts(cell->word);
#endif
}
