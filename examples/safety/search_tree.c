// expect: proved
// expect: refuted with -DBUG
// says: a block is lost
// A search tree, by recursion. With -DBUG, to delete a node with only a left child loses that child.
#include <stdio.h>
#include <stdlib.h>

int __VERIFIER_nondet_int(void);

typedef struct tree {
  int key;
  struct tree *left, *right;
} Tree;

static Tree *insert(Tree *tree, int key) {
  if (!tree) {
    tree = calloc(1, sizeof *tree);
    tree->key = key;
  } else if (key < tree->key) {
    tree->left = insert(tree->left, key);
  } else if (key > tree->key) {
    tree->right = insert(tree->right, key);
  }
  return tree;
}

static Tree *delete_greatest(Tree *tree) {
  if (tree->right) {
    tree->right = delete_greatest(tree->right);
    return tree;
  }
#ifdef BUG
  Tree *rest = NULL;
#else
  Tree *rest = tree->left;
#endif
  free(tree);
  return rest;
}

static void print(const Tree *tree) {
  if (!tree)
    return;
  print(tree->left);
  printf("%d\n", tree->key);
  print(tree->right);
}

static void destroy(Tree *tree) {
  if (!tree)
    return;
  destroy(tree->left);
  destroy(tree->right);
  free(tree);
}

int main(void) {
  Tree *tree = NULL;
  while (__VERIFIER_nondet_int())
    if (tree && __VERIFIER_nondet_int())
      tree = delete_greatest(tree);
    else
      tree = insert(tree, __VERIFIER_nondet_int());
  print(tree);
  destroy(tree);
  return 0;
}
