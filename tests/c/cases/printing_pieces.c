// expect: proved with --reference printing.c
// expect: refuted with --reference printing.c -DPRINTS_OLD_TOP
// says: prints
// expect: refuted with --reference printing.c -DLAST_COMMA
// expect: refuted with --reference printing.c -DSKIPS_FOURTH
// expect: refuted with --reference printing.c -DEMPTY_COUNT=1
// expect: refuted with --reference printing.c -DHEXADECIMAL
// expect: refuted with --reference printing.c -DNO_NEWLINE
// expect: refuted with --reference printing.c -DSAYS_MORE
// expect: refuted with --reference printing.c -DQUITS_SILENTLY
// expect: refuted with --reference printing.c -DPRINTS_FOR_EVER
// The same bytes, cut into other calls.
#include <stdio.h>
#include <stdlib.h>

#ifndef EMPTY_COUNT
#define EMPTY_COUNT 0
#endif

static struct node {
  struct node *below, *above;
  int value;
} *top, *bottom;
static size_t size;

void push(int value) {
  fputs("pu", stdout);
#ifdef PRINTS_OLD_TOP
  printf("shed %i", top ? top->value : value);
#else
  printf("shed %i", value);
#endif
#ifndef NO_NEWLINE
  putchar('\n');
#endif
  struct node *node = malloc(sizeof *node);
  *node = (struct node){top, NULL, value};
  *(top ? &top->above : &bottom) = node;
  top = node;
  size++;
}

void show(void) {
  if (!top) {
    printf("[] has %d\n", EMPTY_COUNT);
    return;
  }
  putchar('[');
  struct node *node = top;
  do {
    printf("%d", node->value);
#ifdef SKIPS_FOURTH
    if (node->above && node->above->above == top && node->below)
      node = node->below;
#endif
#ifndef LAST_COMMA
    if (node->below)
#endif
      printf(", ");
  } while ((node = node->below));
  printf("] has %zu\n", size);
#ifdef SAYS_MORE
  if (size > 2)
    puts("");
#endif
}

void show_reversed(void) {
  for (struct node *node = bottom; node; node = node->above) {
#ifdef HEXADECIMAL
    printf("%3x\n", node->value);
#else
    printf("%3d%c", node->value, '\n');
#endif
#ifdef PRINTS_FOR_EVER
    while (node->above && node->below)
      fputs("", stdout);
#endif
  }
}

void quit(void) {
#ifndef QUITS_SILENTLY
  printf("%s\n", "bye");
#endif
  exit(0);
}
