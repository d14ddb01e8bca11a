// A list of ints, as the libraries of macros offer one. Each has the operations that it has macros
// for; ints_plain.c has all.
#ifndef INTS_H
#define INTS_H

typedef struct list List;
typedef struct item Item;

List *list_new(void);
void list_free(List *list);

Item *list_push_front(List *list, int value);
Item *list_push_back(List *list, int value);
Item *list_insert_after(List *list, Item *item, int value);
Item *list_insert_before(List *list, Item *item, int value);
void list_remove(List *list, Item *item);
void list_remove_first(List *list);        // if there is one
void list_concat(List *list, List *other); // which is empty afterwards

// Each gives null if there is no such item.
Item *list_first(List *list);
Item *list_last(List *list);
Item *list_next(List *list, Item *item);
Item *list_previous(List *list, Item *item);
Item *list_find(List *list, int value);

int list_is_empty(List *list);
int list_count(List *list);
int item_value(Item *item);

#endif
