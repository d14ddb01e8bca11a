// Frees events.
#include "engine/events.h"

void events_truncate(Events *list, size_t count) {
  for (size_t i = count; i < list->count; i++) {
    Event *event = &list->events[i];
    structure_free(event->structure);
    if (event->kind == EVENT_BREACH)
      structure_free(event->updated);
    else if (event->kind == EVENT_REFUSAL)
      g_free(event->refusal);
  }
  list->count = count;
}

void events_clear(Events *list) {
  events_truncate(list, 0);
  g_free(list->events);
  *list = (Events){0};
}
