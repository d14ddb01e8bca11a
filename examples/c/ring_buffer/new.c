// expect: refuted with --reference old.c -DBUG
/* BUG: wrong result. In fifo_level, head - tail wraps at 2^32, which is no multiple of SLOTS. */
#include <stdint.h>
#include <string.h>

#define FIFO_DEPTH 4u
#define SLOTS (FIFO_DEPTH + 1u) /* one stays unused, to tell full from empty */

typedef enum { FIFO_OK = 0, FIFO_FULL, FIFO_EMPTY } fifo_status_t;

typedef struct {
    int32_t buf[SLOTS];
    unsigned head; /* the next to write */
    unsigned tail; /* the next to read */
} fifo_t;

void fifo_init(fifo_t *f)
{
    memset(f, 0, sizeof *f);
}

fifo_status_t fifo_put(fifo_t *f, int32_t value)
{
    unsigned next = (f->head + 1) % SLOTS;

    if (next == f->tail)
        return FIFO_FULL;
    f->buf[f->head] = value;
    f->head = next;
    return FIFO_OK;
}

fifo_status_t fifo_get(fifo_t *f, int32_t *value)
{
    if (f->head == f->tail)
        return FIFO_EMPTY;
    *value = f->buf[f->tail++];
    if (f->tail == SLOTS)
        f->tail = 0;
    return FIFO_OK;
}

uint8_t fifo_level(const fifo_t *f)
{
#ifdef BUG
    return (uint8_t)((f->head - f->tail) % SLOTS);
#else
    return (uint8_t)((f->head + SLOTS - f->tail) % SLOTS);
#endif
}

void fifo_flush(fifo_t *f)
{
    f->tail = f->head;
}
