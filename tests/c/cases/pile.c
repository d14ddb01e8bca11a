// The reference for pile_flaws.c: a struct of the client's own.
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
  for (struct book *book = pile->top, *below; book; book = below) {
    below = book->below;
    free(book);
  }
}

void pile_free_books(struct pile *pile) {
  while (pile->top) {
    struct book *book = pile->top;
    pile->top = book->below;
    free(book);
  }
  pile->height = 0;
}
