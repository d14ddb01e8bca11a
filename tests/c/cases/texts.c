// The reference of texts_flaws.c: a stack that keeps copies of the client's strings.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node {
  char *text;
  struct node *next;
};

static struct node *top;

void push(const char *text) {
  struct node *node = malloc(sizeof *node);
  node->text = strdup(text);
  node->next = top;
  top = node;
}

char *pop(void) {
  struct node *node = top;
  if (!node)
    return NULL;
  char *text = node->text;
  top = node->next;
  free(node);
  return text;
}

const char *peek(void) {
  return top ? top->text : NULL;
}

int copy_top(char *buffer, size_t size) {
  if (top)
    snprintf(buffer, size, "%s", top->text);
  return top != NULL;
}

int erase(const char *text) {
  for (struct node **link = &top; *link; link = &(*link)->next)
    if (strcmp((*link)->text, text) == 0) {
      struct node *node = *link;
      *link = node->next;
      free(node->text);
      free(node);
      return 1;
    }
  return 0;
}

void show(void) {
  for (struct node *node = top; node; node = node->next)
    printf("%s\n", node->text);
}
