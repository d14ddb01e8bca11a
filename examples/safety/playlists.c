// expect: proved
// expect: refuted with -DBUG
// says: a block is lost
// A list of rings, with their heads and links embedded as in an operating system's kernel. With
// -DBUG, a playlist is freed with its last song still in it.
#include <stddef.h>
#include <stdlib.h>

int __VERIFIER_nondet_int(void);

struct ring {
  struct ring *next, *prev;
};

#define container_of(link, type, member) ((type *)((char *)(link) - offsetof(type, member)))

struct song {
  int seconds;
  struct ring link;
};

struct playlist {
  struct playlist *older;
  struct ring songs;
};

static void ring_append(struct ring *head, struct ring *link) {
  link->prev = head->prev;
  link->next = head;
  head->prev->next = link;
  head->prev = link;
}

static void ring_remove(struct ring *link) {
  link->prev->next = link->next;
  link->next->prev = link->prev;
}

static void drop_first_song(struct playlist *playlist) {
  struct ring *link = playlist->songs.next;
  ring_remove(link);
  free(container_of(link, struct song, link));
}

int main(void) {
  struct playlist *newest = NULL;
  while (__VERIFIER_nondet_int()) {
    struct playlist *playlist = malloc(sizeof *playlist);
    playlist->songs.next = playlist->songs.prev = &playlist->songs;
    playlist->older = newest;
    newest = playlist;
    while (__VERIFIER_nondet_int()) {
      struct song *song = malloc(sizeof *song);
      ring_append(&playlist->songs, &song->link);
    }
  }
  while (newest) {
    struct playlist *playlist = newest;
#ifdef BUG
    while (playlist->songs.next != playlist->songs.prev)
#else
    while (playlist->songs.next != &playlist->songs)
#endif
      drop_first_song(playlist);
    newest = playlist->older;
    free(playlist);
  }
  return 0;
}
