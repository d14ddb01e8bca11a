// The reference for menu_other.c: operations that ask for their values.
#include <stdio.h>
#include <stdlib.h>

struct node {
  int value;
  double weight;
  struct node *next;
} *top;

void push(void) {
  struct node *added = malloc(sizeof *added);
  printf("value and weight: ");
  scanf("%d %lf", &added->value, &added->weight);
  added->next = top;
  top = added;
}

double pop(void) {
  struct node *removed = top;
  char answer;
  if (!removed)
    return 0;
  scanf(" %c", &answer);
  const double weight = removed->weight;
  if (answer == 'y') {
    top = removed->next;
    free(removed);
  }
  return weight;
}

int search(void) {
  int wanted;
  if (scanf("%d", &wanted) != 1)
    return -1;
  for (struct node *at = top; at; at = at->next)
    if (at->value == wanted)
      return 1;
  return 0;
}
