// A course's assignment: a list of numbers, whose structs the tests read.
#ifndef NUMBERS_H
#define NUMBERS_H

typedef enum { Failure, Success } Status;

typedef struct node {
  int value;
  struct node *next;
} Node;

typedef struct {
  Node *head;
  Node *last; // both are null if the list is empty
  int count;
} List;

List *create_list(void);
void destroy_list(List *list);

// Positions count from 0. Each of these fails if it leaves the list as it was.
Status add_to_end(List *list, int value);
Status add_to_start(List *list, int value);
Status insert_at(List *list, int value, int position);
Status add_unique(List *list, int value); // at the end
Status remove_from_start(List *list);
Status remove_from_end(List *list);
Status remove_at(List *list, int position);
Status remove_first_occurrence(List *list, int value);
Status remove_all_occurrences(List *list, int value);

Status clear_list(List *list); // never fails

#endif
