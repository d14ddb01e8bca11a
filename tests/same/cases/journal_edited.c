// journal.c, with one edit for each macro. APPEND, TAKE and DESTROY are right, and the rest wrong.
#include <stdio.h>
#include <stdlib.h>

struct entry {
  int value;
  unsigned seal;
  struct entry *next;
};

struct journal {
  struct entry *head, *tail;
  unsigned hash;
};

static unsigned mix(unsigned hash, unsigned word) {
  return (hash << 5 ^ hash >> 3) * 31 + word;
}

struct journal *journal_create(void) {
  struct journal *j = malloc(sizeof *j);
  j->head = j->tail = NULL;
  j->hash = 17;
  return j;
}

void journal_append(struct journal *j, int value) {
  j->hash = mix(j->hash, (unsigned)value);
#ifdef UNSET
  struct entry *e = malloc(sizeof *e);
  e->next = NULL;
#else
  struct entry *e = calloc(1, sizeof *e);
#endif
  e->value = value;
#ifdef APPEND
  if (!j->head)
    j->head = e;
  else
    j->tail->next = e;
#else
  if (j->tail)
    j->tail->next = e;
  else
    j->head = e;
#endif
  j->tail = e;
  j->hash ^= j->hash >> 7;
}

int journal_take(struct journal *j) {
  struct entry *e = j->head;
  if (!e)
    return -1;
#ifdef TAKE
  int value = e->value;
  if (e == j->tail)
    j->head = j->tail = NULL;
  else
    j->head = e->next;
  e->next = NULL;
#elif defined COPY
  // The seal stays in the wrong entry.
  int value = e->value;
  if (e->next) {
    e = e->next;
    j->head->value = e->value;
    j->head->next = e->next;
    if (e == j->tail)
      j->tail = j->head;
  } else {
    j->head = j->tail = NULL;
  }
#else
  j->head = e->next;
#ifndef STALE_TAIL
  if (!j->head)
    j->tail = NULL;
#endif
  int value = e->value;
#endif
#ifndef LEAK
  free(e);
#endif
#ifdef SILENT
  if (!j->head) {
    j->hash = mix(j->hash, 1);
    return value;
  }
#endif
#ifdef FREE_HANDLE
  if (!j->head)
    free(j);
#endif
  j->hash = mix(j->hash, 1);
  printf("taken %u\n", j->hash);
  return value;
}

void journal_stir(struct journal *j) {
  struct entry *scratch = malloc(sizeof *scratch);
  j->hash = mix(j->hash, 3);
#ifndef SCRATCH
  free(scratch);
#endif
}

void journal_seal(struct journal *j) {
  for (struct entry *e = j->head; e; e = e->next)
    e->seal = mix(e->seal, j->hash);
}

unsigned journal_digest(struct journal *j) {
  unsigned digest = j->hash;
  for (struct entry *e = j->head; e; e = e->next)
    digest = mix(digest, e->seal);
  return digest;
}

void journal_destroy(struct journal *j) {
#ifdef EARLY_FREE
  for (struct entry *e = j->head, *next; e; e = next) {
    next = e->next;
    free(e);
  }
  free(j);
  printf("closed %u\n", mix(j->hash, 2));
#else
  printf("closed %u\n", mix(j->hash, 2));
#ifdef DESTROY
  for (struct entry *e = j->head, *next; e; e = next) {
    next = e->next;
    free(e);
  }
#else
  while (j->head) {
    struct entry *e = j->head;
    j->head = e->next;
    free(e);
  }
#endif
  free(j);
#endif
}
