// What the client of shown.c can read without a call.
struct node {
  int key;
  struct node *child[2];
#ifdef PAYLOAD
  int payload[2];
#endif
};

#ifdef VARIABLE
extern int last_key;
#endif
