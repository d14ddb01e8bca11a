// expect: refuted with --reference old.c -DBUG
/* BUG: wrong result and leak. delete drops the right subtree of the successor that it unlinks. */
#include <stdlib.h>
#include "intset.h"

struct tree {
    struct tree *left, *right;
    int key;
};

struct IntSetObj {
    struct tree *root;
};

static void *xcalloc(size_t size)
{
    void *p = calloc(1, size);
    if (!p)
        abort();
    return p;
}

IntSet newIntSet(void)
{
    return xcalloc(sizeof(struct IntSetObj));
}

static void chop(struct tree *t)
{
    if (t) {
        chop(t->left);
        chop(t->right);
        free(t);
    }
}

void freeIntSet(IntSet *set)
{
    if (!set || !*set)
        return;
    chop((*set)->root);
    free(*set);
    *set = NULL;
}

/* The pointer that leads to key, or the null pointer where it belongs. */
static struct tree **slot_of(IntSet set, int key)
{
    struct tree **slot = &set->root;
    while (*slot && (*slot)->key != key)
        slot = key < (*slot)->key ? &(*slot)->left : &(*slot)->right;
    return slot;
}

void insert(IntSet set, int key)
{
    struct tree **slot = slot_of(set, key);
    if (!*slot) {
        *slot = xcalloc(sizeof **slot);
        (*slot)->key = key;
    }
}

void delete(IntSet set, int key)
{
    struct tree **slot = slot_of(set, key), *t = *slot;
    if (!t)
        return;
    if (t->left && t->right) {
        for (slot = &t->right; (*slot)->left; slot = &(*slot)->left)
            ;
        t->key = (*slot)->key;
        t = *slot;
#ifdef BUG
        *slot = NULL;
#else
        *slot = t->right;
#endif
    } else {
        *slot = t->left ? t->left : t->right;
    }
    free(t);
}

bool member(IntSet set, int key)
{
    return *slot_of(set, key) != NULL;
}
