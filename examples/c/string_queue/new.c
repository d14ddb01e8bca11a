// expect: refuted with --reference old.c -DBUG
/* BUG: leak. strq_free releases the nodes but not their strings. */
#include <stdlib.h>
#include <string.h>

#include "strq.h"

struct item {
    struct item *next;
    char *str;
};

struct strq {
    struct item *first;
    struct item **endp; /* the null pointer at the end of the list */
};

strq_t *strq_new(void)
{
    strq_t *q = malloc(sizeof(*q));
    if (q == NULL)
        return NULL;
    memset(q, 0, sizeof(*q));
    q->endp = &q->first;
    return q;
}

void strq_free(strq_t *q)
{
    if (q == NULL)
        return;
    while (q->first != NULL) {
        struct item *it = q->first;
        q->first = it->next;
#ifndef BUG
        free(it->str);
#endif
        free(it);
    }
    free(q);
}

bool strq_add(strq_t *q, const char *s)
{
    if (q == NULL)
        return false;
    char *copy = strdup(s);
    struct item *it = malloc(sizeof(*it));
    if (copy == NULL || it == NULL) {
        free(copy);
        free(it);
        return false;
    }
    it->str = copy;
    it->next = NULL;
    *q->endp = it;
    q->endp = &it->next;
    return true;
}

bool strq_has(const strq_t *q, const char *s)
{
    if (q == NULL)
        return false;
    const struct item *it = q->first;
    while (it != NULL && strcmp(s, it->str))
        it = it->next;
    return it;
}

bool strq_take(strq_t *q, char *buf, size_t size)
{
    struct item *it;
    if (q == NULL || (it = q->first) == NULL)
        return false;
    if ((q->first = it->next) == NULL)
        q->endp = &q->first;
    if (buf != NULL && size != 0) {
        strncpy(buf, it->str, size);
        buf[size - 1] = 0;
    }
    free(it->str);
    free(it);
    return true;
}
