// expect: proved with --reference list.c
// says: A header shows the nodes
// expect: refuted with --reference list.c -DUNSET_DATA
// says: #0.data is unset
// expect: refuted with --reference list.c -DWRONG_DATA
// expect: refuted with --reference list.c -DKEEPS_DUMMY
// expect: proved with --reference list.c -DKEEPS_DUMMY --method prepend --method free_list
// A dummy node on the stack, and a recursive destructor. Only walking the list shows the flaws.
#include "list.h"

#include <stdlib.h>

Node *prepend(Node *head, int data) {
  Node *n = malloc(sizeof *n);
#if defined WRONG_DATA
  n->data = head ? head->data : data;
#elif !defined UNSET_DATA
  n->data = data;
#endif
  n->next = head;
  return n;
}

void remove_all(Node **head, int data) {
  Node dummy = {.next = *head};
  for (Node *n = &dummy; n->next;) {
    Node *after = n->next;
    if (after->data == data) {
      n->next = after->next;
      free(after);
    } else {
      n = after;
    }
  }
#ifdef KEEPS_DUMMY
  *head = &dummy;
#else
  *head = dummy.next;
#endif
}

void free_list(Node *head) {
  if (head) {
    Node *rest = head->next;
    free(head);
    free_list(rest);
  }
}
