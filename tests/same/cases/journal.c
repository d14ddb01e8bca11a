// A queue with checksums that no abstraction follows.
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
  struct entry *e = calloc(1, sizeof *e);
  e->value = value;
  if (j->tail)
    j->tail->next = e;
  else
    j->head = e;
  j->tail = e;
  j->hash ^= j->hash >> 7;
}

int journal_take(struct journal *j) {
  struct entry *e = j->head;
  if (!e)
    return -1;
  j->head = e->next;
  if (!j->head)
    j->tail = NULL;
  int value = e->value;
  free(e);
  j->hash = mix(j->hash, 1);
  printf("taken %u\n", j->hash);
  return value;
}

void journal_stir(struct journal *j) {
  struct entry *scratch = malloc(sizeof *scratch);
  j->hash = mix(j->hash, 3);
  free(scratch);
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
  printf("closed %u\n", mix(j->hash, 2));
  while (j->head) {
    struct entry *e = j->head;
    j->head = e->next;
    free(e);
  }
  free(j);
}
