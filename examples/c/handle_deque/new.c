// expect: proved with --reference old.c
// expect: refuted with --reference old.c -DBUG
/* BUG: use after free. deque_pop_back leaves the new tail pointing at the freed node. */
#include "deque.h"

#include <stdlib.h>

typedef struct node {
    struct node *prev, *next;
    int value;
} node_t;

struct deque {
    node_t *head, *tail;
    size_t length;
};

deque_t *deque_create(void)
{
    return calloc(1, sizeof(deque_t));
}

void deque_destroy(deque_t *d)
{
    if (!d)
        return;
    for (node_t *n = d->head, *next; n; n = next) {
        next = n->next;
        free(n);
    }
    free(d);
}

static bool link_between(deque_t *d, node_t *prev, node_t *next, int value)
{
    node_t *n;
    if (!(n = malloc(sizeof(node_t))))
        return false;
    n->value = value;
    n->prev = prev;
    n->next = next;
    *(prev ? &prev->next : &d->head) = n;
    *(next ? &next->prev : &d->tail) = n;
    ++d->length;
    return true;
}

bool deque_push_front(deque_t *d, int value) { return link_between(d, NULL, d->head, value); }
bool deque_push_back(deque_t *d, int value) { return link_between(d, d->tail, NULL, value); }

bool deque_pop_front(deque_t *d, int *out)
{
    if (!d->length)
        return false;
    node_t *n = d->head;
    if (--d->length)
        (d->head = n->next)->prev = NULL;
    else
        d->head = d->tail = NULL;
    if (out)
        *out = n->value;
    free(n);
    return true;
}

bool deque_pop_back(deque_t *d, int *out)
{
    if (!d->length)
        return false;
    node_t *n = d->tail;
    d->tail = n->prev;
    if (!d->tail)
        d->head = NULL;
#ifndef BUG
    else
        d->tail->next = NULL;
#endif
    d->length--;
    if (out)
        *out = n->value;
    free(n);
    return true;
}

size_t deque_size(const deque_t *d) { return d->length; }
