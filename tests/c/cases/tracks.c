// The reference for tracks_linked.c: an opaque list that hands out its nodes.
#include <stdlib.h>

typedef struct track {
  struct track *next;
  int song;
} Track;

typedef struct {
  Track *first;
} List;

static Track **link_to(List *list, Track *track) {
  Track **link = &list->first;
  while (*link != track)
    link = &(*link)->next;
  return link;
}

List *list_new(void) {
  return calloc(1, sizeof(List));
}

Track *append(List *list, int song) {
  Track *track = calloc(1, sizeof *track);
  track->song = song;
  return *link_to(list, NULL) = track;
}

List *prepend(List *list, int song) {
  Track *track = malloc(sizeof *track);
  *track = (Track){list->first, song};
  list->first = track;
  return list;
}

Track *find(List *list, int song) {
  Track *track = list->first;
  while (track && track->song != song)
    track = track->next;
  return track;
}

int song_of(Track *track) {
  return track->song;
}

void delete(List *list, Track *track) {
  Track **link = link_to(list, track);
  *link = track->next;
#ifndef CLIENT_FREES
  free(track);
#endif
}

void join(List *list, List *other) {
  Track **end = link_to(list, NULL);
  *end = other->first;
  other->first = NULL;
}

void absorb(List *list, List *other) {
  join(list, other);
  free(other);
}

List *copy(List *list) {
  List *twin = list_new();
  Track **end = &twin->first;
  for (Track *track = list->first; track; track = track->next) {
    *end = calloc(1, sizeof(Track));
    (*end)->song = track->song;
    end = &(*end)->next;
  }
  return twin;
}

void list_free(List *list) {
  while (list->first)
    delete(list, list->first);
  free(list);
}
