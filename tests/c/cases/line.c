// The reference for line_intrusive.c and line_styles.c.
#include <stdlib.h>

struct person {
  struct person *behind;
  int id;
};

struct line {
  struct person *first;
};

static struct person **end_of(struct line *line) {
  struct person **end = &line->first;
  while (*end)
    end = &(*end)->behind;
  return end;
}

struct line *line_new(void) {
  return calloc(1, sizeof(struct line));
}

void line_enter(struct line *line, int id) {
  struct person *person = calloc(1, sizeof *person);
  person->id = id;
  *end_of(line) = person;
}

int line_serve(struct line *line) {
  struct person *person = line->first;
  if (!person)
    return -1;
  const int id = person->id;
  line->first = person->behind;
  free(person);
  return id;
}

void line_leave(struct line *line, int id) {
  for (struct person **link = &line->first, *person; (person = *link);)
    if (person->id == id) {
      *link = person->behind;
      free(person);
    } else {
      link = &person->behind;
    }
}

#ifndef ALONE
void line_merge(struct line *line, struct line *other) {
  struct person **end = end_of(line);
  *end = other->first;
  other->first = NULL;
}
#endif

void line_free(struct line *line) {
  while (line->first)
    line_serve(line);
  free(line);
}
