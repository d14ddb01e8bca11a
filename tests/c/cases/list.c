// The reference for list_*.c: a bare head, which is returned or passed by its address.
#include "list.h"

#include <stdlib.h>

Node *prepend(Node *head, int data) {
  Node *n = malloc(sizeof(Node));
  n->data = data;
  n->next = head;
  return n;
}

void remove_all(Node **head, int data) {
  Node *before = NULL, *n = *head;
  while (n) {
    Node *after = n->next;
    if (n->data != data)
      before = n;
    else if (before)
      before->next = after;
    else
      *head = after;
    if (before != n)
      free(n);
    n = after;
  }
}

void free_list(Node *head) {
  while (head) {
    Node *after = head->next;
    free(head);
    head = after;
  }
}
