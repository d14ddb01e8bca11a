// expect: proved with --reference tracks.c
// says: prepend(list, song) == list
// says: absorb(list, list2), list2 = list_new()
// expect: refuted with --reference tracks.c -DFINDS_LAST
// says: returns #0, but tracks_linked.c returns #1
// expect: refuted with --reference tracks.c -DDELETES_BY_COPY
// expect: refuted with --reference tracks.c -DKEEPS_LAST
// expect: refuted with --reference tracks.c -DKEEPS_HANDLE
// says: has lost an allocated List
// expect: refuted with --reference tracks.c -DSHARES_TRACKS
// expect: refuted with --reference tracks.c -DSHARES_HANDLE
// expect: refuted with --reference tracks.c -DRETURNS_NULL
// expect: unknown with --reference tracks.c -DCLIENT_FREES --method list_new --method append --method delete
// says: in tracks.c, a call may lose memory
// Nodes and a second list as arguments and results. With CLIENT_FREES the reference leaves a
// deleted track to the client, who would then free it twice.
#include <stdlib.h>

typedef struct track {
  int song;
  struct track *next, *previous;
} Track;

typedef struct {
  Track *first, *last;
} List;

List *list_new(void) {
  return calloc(1, sizeof(List));
}

static Track *insert(List *list, Track *previous, Track *next, int song) {
  Track *track = malloc(sizeof *track);
  *track = (Track){song, next, previous};
  *(previous ? &previous->next : &list->first) = track;
  *(next ? &next->previous : &list->last) = track;
  return track;
}

Track *append(List *list, int song) {
  return insert(list, list->last, NULL, song);
}

List *prepend(List *list, int song) {
  insert(list, NULL, list->first, song);
#ifdef RETURNS_NULL
  return list->first == list->last ? list : NULL;
#endif
  return list;
}

Track *find(List *list, int song) {
#ifdef FINDS_LAST
  for (Track *track = list->last; track; track = track->previous)
#else
  for (Track *track = list->first; track; track = track->next)
#endif
    if (track->song == song)
      return track;
  return NULL;
}

int song_of(Track *track) {
  return track->song;
}

void delete(List *list, Track *track) {
#ifdef DELETES_BY_COPY
  if (track->next) {
    track->song = track->next->song;
    track = track->next;
  }
#endif
  *(track->previous ? &track->previous->next : &list->first) = track->next;
  *(track->next ? &track->next->previous : &list->last) = track->previous;
  free(track);
}

void join(List *list, List *other) {
  if (!other->first)
    return;
  other->first->previous = list->last;
  *(list->last ? &list->last->next : &list->first) = other->first;
  list->last = other->last;
  other->first = NULL;
#ifndef KEEPS_LAST
  other->last = NULL;
#endif
}

void absorb(List *list, List *other) {
  join(list, other);
#ifndef KEEPS_HANDLE
  free(other);
#endif
}

List *copy(List *list) {
#ifdef SHARES_HANDLE
  return list;
#endif
  List *twin = list_new();
#ifdef SHARES_TRACKS
  *twin = *list;
  return twin;
#endif
  for (Track *track = list->first; track; track = track->next)
    append(twin, track->song);
  return twin;
}

void list_free(List *list) {
  while (list->first)
    delete(list, list->first);
  free(list);
}
