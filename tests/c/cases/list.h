// The client can walk these nodes.
typedef struct Node {
  int data;
  struct Node *next;
} Node;
