// expect: proved with --reference menu.c
// says: push() with input value, weight
// expect: refuted with --reference menu.c -DSINGLE
// says: with input 0, 1.1
// expect: refuted with --reference menu.c -DANY_ANSWER
// says: pop() with input
// expect: unknown with --reference menu.c -DASKS_TWICE
// says: reading more values than the call is given
// expect: unknown with --reference menu.c -DTAKES_NEXT_CHARACTER
// says: other than the newline
// expect: unknown with --reference menu.c -DREADS_LONG
// says: two different types
#include <stdio.h>
#include <stdlib.h>

struct cell {
  struct cell *below;
  double weight;
  int key;
};

static struct cell *stack;

static int ask(void) {
  int number;
  fscanf(stdin, "%d", &number);
  getchar();
  return number;
}

void push() {
  fputs("value and weight: ", stdout);
  fflush(stdout);
  const int key = ask();
  double weight;
  scanf("%lf", &weight);
#ifdef SINGLE
  weight = (float)weight;
#endif
  struct cell *cell = malloc(sizeof *cell);
  *cell = (struct cell){stack, weight, key};
  stack = cell;
}

double pop() {
  if (stack == NULL)
    return 0.0;
  struct cell old = *stack;
  char answer;
#ifdef TAKES_NEXT_CHARACTER
  scanf("%c", &answer);
#else
  scanf("\n%c", &answer);
#endif
#ifndef ANY_ANSWER
  if (answer != 'y')
    return old.weight;
#endif
  free(stack);
  stack = old.below;
  return old.weight;
}

int search() {
#ifdef READS_LONG
  long key;
  scanf("%ld", &key);
#else
  const int key = ask();
#endif
#ifdef ASKS_TWICE
  ask();
#endif
  struct cell *cell = stack;
  while (cell && cell->key != key)
    cell = cell->below;
  return cell != NULL;
}
