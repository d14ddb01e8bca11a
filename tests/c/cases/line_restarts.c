// expect: proved with --reference line.c -DALONE
// expect: refuted with --reference line.c -DALONE -DSTARTS_OVER
// says: runs forever
// After each removal the search starts over, so its cursor comes to the same nodes again.
#include <stdlib.h>

struct person {
  int id;
  struct person *behind;
};

struct line {
  struct person *first;
};

struct line *line_new(void) {
  return calloc(1, sizeof(struct line));
}

void line_enter(struct line *line, int id) {
  struct person **end = &line->first;
  while (*end)
    end = &(*end)->behind;
  *end = calloc(1, sizeof **end);
  (*end)->id = id;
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
  for (struct person *at = line->first, *before = NULL; at;)
    if (at->id == id) {
      *(before ? &before->behind : &line->first) = at->behind;
      free(at);
      before = NULL;
      at = line->first;
#ifdef STARTS_OVER
    } else if (before && !at->behind) {
      before = NULL;
      at = line->first;
#endif
    } else {
      before = at;
      at = at->behind;
    }
}

void line_free(struct line *line) {
  while (line->first)
    line_serve(line);
  free(line);
}
