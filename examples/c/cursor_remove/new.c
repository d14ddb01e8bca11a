// expect: proved with --reference old.c
// expect: proved with --reference old.c --malloc-fails
// says: push(&head, data) [malloc fails]
// expect: refuted with --reference old.c -DBUG
/* BUG: wrong result. removeAll also advances after a removal, so it skips an adjacent duplicate. */
#include <stdlib.h>
#include "list.h"

void push(Node **pp, int data)
{
    Node *n = malloc(sizeof *n);
    *n = (Node){ .data = data, .next = *pp };
    *pp = n;
}

void append(Node **pp, int data)
{
    for (; *pp; pp = &(*pp)->next)
        ;
    push(pp, data);
}

int pop(Node **pp)
{
    Node copy = **pp;
    free(*pp);
    *pp = copy.next;
    return copy.data;
}

void removeAll(Node **pp, int data)
{
    while (*pp) {
#ifdef BUG
        if ((*pp)->data == data)
            pop(pp);
        if (*pp)
            pp = &(*pp)->next;
#else
        if ((*pp)->data == data)
            pop(pp);
        else
            pp = &(*pp)->next;
#endif
    }
}

int length(const Node *p)
{
    int n;
    for (n = 0; p; p = p->next)
        ++n;
    return n;
}

void deleteList(Node **pp)
{
    Node *p = *pp;
    *pp = NULL;
    while (p)
        pop(&p);
}
