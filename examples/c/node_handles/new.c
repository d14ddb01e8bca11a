// expect: proved with --reference old.c
// expect: refuted with --reference old.c -DBUG
/* BUG: endless loop. playlistFind waits for a NULL that a circular list never has. */
#include <stdlib.h>
#include "playlist.h"

struct track {
    track *prev, *next;
    int song;
};

/* A ring without a sentinel: first->prev is the last track. */
struct playlist {
    track *first;
};

playlist *playlistCreate(void) { return calloc(1,sizeof(playlist)); }

void playlistRelease(playlist *p) {
    while (p->first) playlistDelete(p,p->first);
    free(p);
}

/* Puts the whole of `ring` at the end of p. */
static void splice(playlist *p, track *ring) {
    if (p->first == NULL) {
        p->first = ring;
        return;
    }
    track *last = p->first->prev, *ringLast = ring->prev;
    last->next = ring;
    ring->prev = last;
    ringLast->next = p->first;
    p->first->prev = ringLast;
}

track *playlistAppend(playlist *p, int song) {
    track *t = malloc(sizeof(*t));

    if (t == NULL) return NULL;
    t->song = song;
    t->prev = t->next = t;
    splice(p,t);
    return t;
}

track *playlistFind(playlist *p, int song) {
    track *t = p->first;

    while (t != NULL && t->song != song) {
#ifdef BUG
        t = t->next;
#else
        t = playlistNext(p,t);
#endif
    }
    return t;
}

track *playlistFirst(playlist *p) { return p->first; }

track *playlistNext(playlist *p, track *t) { return t->next == p->first ? NULL : t->next; }

void playlistDelete(playlist *p, track *t) {
    if (p->first == t) p->first = (t->next == t) ? NULL : t->next;
    t->prev->next = t->next;
    t->next->prev = t->prev;
    free(t);
}

int trackSong(const track *t) { return t->song; }

void playlistJoin(playlist *p, playlist *other) {
    if (p != other && other->first) {
        splice(p,other->first);
        other->first = NULL;
    }
}
