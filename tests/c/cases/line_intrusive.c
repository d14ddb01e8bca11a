// expect: proved with --reference line.c
// expect: proved with --reference line.c -DALONE
// expect: proved with --reference line.c -DALONE -DBARE_HEAD
// expect: refuted with --reference line.c -DKEEPS_OTHER_HEAD
// expect: refuted with --reference line.c -DENDS_AT_OTHER_HEAD
// expect: refuted with --reference line.c -DALONE -DREADS_HEAD
// says: out of bounds
// expect: refuted with --reference line.c -DALONE -DFOLLOWS_POISON
// expect: refuted with --reference line.c -DALONE -DSECOND_HEAD
// Links inside the items, and a ring that closes at a head, which has no item around it.
#include <stddef.h>
#include <stdlib.h>

#ifdef BARE_HEAD
#define ring line
#define HEAD(line) (line)
#else
#define HEAD(line) (&(line)->people)
#endif

struct ring {
  struct ring *next, *previous;
};

#ifndef BARE_HEAD
struct line {
  struct ring people;
};
#endif

struct person {
  int id;
  struct ring link;
};

#define PERSON(at) ((struct person *)((char *)(at) - offsetof(struct person, link)))

static void ring_add(struct ring *link, struct ring *previous, struct ring *next) {
  next->previous = link;
  link->next = next;
  link->previous = previous;
  previous->next = link;
}

static void ring_remove(struct ring *link) {
  link->next->previous = link->previous;
  link->previous->next = link->next;
  link->next = (struct ring *)0x100;
  link->previous = (struct ring *)0x122;
}

struct line *line_new(void) {
  struct line *line = malloc(sizeof *line);
  HEAD(line)->next = HEAD(line)->previous = HEAD(line);
#ifdef SECOND_HEAD
  struct line *second = malloc(sizeof *second);
  HEAD(second)->next = HEAD(second)->previous = HEAD(line);
  free(line);
  return second;
#endif
  return line;
}

void line_enter(struct line *line, int id) {
  struct person *person = malloc(sizeof *person);
  person->id = id;
  ring_add(&person->link, HEAD(line)->previous, HEAD(line));
}

int line_serve(struct line *line) {
  struct person *person = PERSON(HEAD(line)->next);
#ifdef READS_HEAD
  const int id = person->id;
#endif
  if (&person->link == HEAD(line))
    return -1;
  const int served = person->id;
  ring_remove(&person->link);
  free(person);
  return served;
}

void line_leave(struct line *line, int id) {
  for (struct ring *at = HEAD(line)->next, *next; at != HEAD(line); at = next) {
    next = at->next;
    if (PERSON(at)->id != id)
      continue;
    ring_remove(at);
#ifdef FOLLOWS_POISON
    next = at->next;
#endif
    free(PERSON(at));
  }
}

void line_merge(struct line *line, struct line *other) {
  struct ring *first = HEAD(other)->next, *last = HEAD(other)->previous;
  if (first == HEAD(other))
    return;
#ifdef KEEPS_OTHER_HEAD
  if (HEAD(line)->next != HEAD(line))
#endif
    first->previous = HEAD(line)->previous;
  HEAD(line)->previous->next = first;
#ifndef ENDS_AT_OTHER_HEAD
  last->next = HEAD(line);
#endif
  HEAD(line)->previous = last;
  HEAD(other)->next = HEAD(other)->previous = HEAD(other);
}

void line_free(struct line *line) {
  while (HEAD(line)->next != HEAD(line))
    line_serve(line);
  free(line);
}
