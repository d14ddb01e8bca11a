// expect: proved with --reference line.c
// expect: refuted with --reference line.c -DFALLS_THROUGH
// expect: refuted with --reference line.c -DSEARCHES_ONCE
// A dummy inside the handle, a struct as a result, `switch`, `goto`, recursion, and a search that
// starts anew for each node.
#include <stdlib.h>

struct person {
  int id;
  struct person *behind;
};

struct line {
  struct person dummy, *last;
};

struct place {
  struct person *before, *person;
};

static struct place search(struct person *before, int id) {
  while (before->behind && before->behind->id != id)
    before = before->behind;
  return (struct place){before, before->behind};
}

static int take(struct line *line, struct place place) {
  const int id = place.person->id;
  place.before->behind = place.person->behind;
  switch (place.person == line->last) {
  case 0:
#ifndef FALLS_THROUGH
    break;
#endif
  default:
    line->last = place.before;
  }
  free(place.person);
  return id;
}

struct line *line_new(void) {
  struct line *line = calloc(1, sizeof *line);
  line->last = &line->dummy;
  return line;
}

void line_enter(struct line *line, int id) {
  struct person *person = calloc(1, sizeof *person);
  person->id = id;
  line->last->behind = person;
  line->last = person;
}

int line_serve(struct line *line) {
  return line->dummy.behind ? take(line, (struct place){&line->dummy, line->dummy.behind}) : -1;
}

void line_leave(struct line *line, int id) {
again:;
  const struct place place = search(&line->dummy, id);
  if (!place.person)
    return;
  take(line, place);
#ifndef SEARCHES_ONCE
  goto again;
#endif
}

void line_merge(struct line *line, struct line *other) {
  if (!other->dummy.behind)
    return;
  line->last->behind = other->dummy.behind;
  line->last = other->last;
  other->dummy.behind = NULL;
  other->last = &other->dummy;
}

static void release(struct person *person) {
  if (person)
    release(person->behind);
  free(person);
}

void line_free(struct line *line) {
  release(line->dummy.behind);
  free(line);
}
