// A tree with arithmetic that no abstraction follows. It prints, and `tally_forget` leaks.
#include <stdio.h>
#include <stdlib.h>

struct node {
  int key;
  struct node *left, *right;
  unsigned char hits;
};

static struct node *root;
static unsigned hash = 7;
static unsigned salt = 3;

static struct node **find(int key) {
  struct node **link = &root;
  while (*link && (*link)->key != key)
    link = key < (*link)->key ? &(*link)->left : &(*link)->right;
  return link;
}

static unsigned weigh(const struct node *n) {
  return n ? weigh(n->left) * 2 + n->hits + weigh(n->right) : 0;
}

void tally_add(int key) {
  struct node **link = find(key);
  if (!*link) {
    *link = calloc(1, sizeof **link);
    (*link)->key = key;
  }
  (*link)->hits += 100;
  hash = (hash << 5 ^ (unsigned)key) + salt;
  salt++;
}

void tally_forget(void) {
  root = NULL;
}

void tally_print(void) {
  printf("%u %u\n", weigh(root), hash);
}
