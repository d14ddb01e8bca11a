// The queue is opaque, but the client can read the nodes that it is given.
struct queue;

struct node {
  struct node *next;
  int value;
};

struct queue *queue_new(void);
void queue_add(struct queue *queue, int value);
struct node *queue_first(struct queue *queue);
