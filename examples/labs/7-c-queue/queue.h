// A queue of jobs, which are known by their numbers.
#ifndef QUEUE_H
#define QUEUE_H

#include <stdbool.h>

typedef struct queue Queue;

// Returns NULL if there is no memory.
Queue *queue_new(void);
void queue_free(Queue *queue);

// Returns false, and changes nothing, if there is no memory.
bool queue_put(Queue *queue, int job);
// Returns false if the queue is empty, and otherwise stores the oldest job, which it removes.
bool queue_take(Queue *queue, int *job);
// Moves the oldest job to the end, if there is one.
void queue_postpone(Queue *queue);
unsigned queue_length(const Queue *queue);

#endif
