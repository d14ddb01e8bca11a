#ifndef LIST_H
#define LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct list List;

List *list_new(void);
void list_free(List *list);

void list_add_first(List *list, int value);
void list_add_last(List *list, int value);

// Each returns false if the list is empty, and otherwise stores the value that it removes.
bool list_remove_first(List *list, int *value);
bool list_remove_last(List *list, int *value);

// Removes the first occurrence of the value. Returns false if there is none.
bool list_remove(List *list, int value);

bool list_contains(const List *list, int value);
size_t list_size(const List *list);

#endif
