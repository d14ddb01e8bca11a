// expect: refuted with --reference old.c -DBUG
/* BUG: double free. oset_add destroys a rejected duplicate, which is still the caller's to free. */
#include <stdlib.h>

#include "oset.h"

struct link {
    struct link *next;
    void *item;
};

struct OSet {
    OSetCompare cmp;
    OSetDestroy dtor;
    struct link head; /* a dummy, whose item is never set */
};

static void keep(void *item) { (void)item; }

OSet *oset_new(OSetCompare compare, OSetDestroy destroy) {
    OSet *s = malloc(sizeof *s);
    if (s) {
        s->cmp = compare;
        s->dtor = destroy ? destroy : keep;
        s->head.next = NULL;
    }
    return s;
}

/* The link after which `key` is or belongs. */
static struct link *seek(OSet *s, const void *key, int *found) {
    struct link *at = &s->head;
    *found = 0;
    for (; at->next; at = at->next) {
        int order = s->cmp(key, at->next->item);
        if (order <= 0) {
            *found = order == 0;
            break;
        }
    }
    return at;
}

static void *cut_after(struct link *at) {
    struct link *gone = at->next;
    void *item = gone->item;
    at->next = gone->next;
    free(gone);
    return item;
}

void oset_free(OSet *s) {
    while (s->head.next) s->dtor(cut_after(&s->head));
    free(s);
}

int oset_add(OSet *s, void *item) {
    int found;
    struct link *at = seek(s, item, &found);
    if (found) {
#ifdef BUG
        s->dtor(item);
#endif
        return 0;
    }
    struct link *l = malloc(sizeof *l);
    if (!l) return 0;
    l->item = item;
    l->next = at->next;
    at->next = l;
    return 1;
}

int oset_discard(OSet *s, const void *key) {
    int found;
    struct link *at = seek(s, key, &found);
    if (found) s->dtor(cut_after(at));
    return found;
}

void *oset_take_min(OSet *s) { return s->head.next ? cut_after(&s->head) : NULL; }

void oset_foreach(OSet *s, OSetVisit visit, void *context) {
    for (struct link *l = s->head.next; l; l = l->next) visit(l->item, context);
}
