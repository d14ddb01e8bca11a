// expect: proved with --reference pile.c
// says: pile_end(&pile), last
// expect: refuted with --reference pile.c -DKEEPS_BOOKS
// says: has lost
// expect: refuted with --reference pile.c -DKEEPS_HEIGHT
// The destructor is pile_end, whatever the names say. Calls may follow pile_free_books.
#include <stdlib.h>

struct book {
  struct book *below;
};

struct pile {
  struct book *top;
  int height;
};

void pile_init(struct pile *pile) {
  pile->top = NULL;
  pile->height = 0;
}

void pile_add(struct pile *pile) {
  struct book *book = malloc(sizeof *book);
  book->below = pile->top;
  pile->top = book;
  pile->height++;
}

int pile_height(struct pile *pile) {
  return pile->height;
}

void pile_end(struct pile *pile) {
#ifndef KEEPS_BOOKS
  for (struct book *book = pile->top, *below; book; book = below) {
    below = book->below;
    free(book);
  }
#endif
}

void pile_free_books(struct pile *pile) {
  while (pile->top) {
    struct book *book = pile->top;
    pile->top = book->below;
    free(book);
  }
#ifndef KEEPS_HEIGHT
  pile->height = 0;
#endif
}
