// expect: proved with --reference old.c
// expect: refuted with --reference old.c -DBUG
/* BUG: wrong result. lru_peek tests container_of's result for NULL, and so reads the head as an item. */
#include <stdlib.h>
#include "ring.h"

#define unlikely(x) __builtin_expect(!!(x), 0)

struct lru_item {
	int key;
	struct ring node;
};

struct lru {
	unsigned long hits;
	struct ring items;
};

void lru_init(struct lru *lru)
{
	lru->hits = 0;
	ring_init(&lru->items);
}

int lru_touch(struct lru *lru, int key)
{
	struct lru_item *it;

	ring_for_each_entry(it, &lru->items, node) {
		if (it->key == key) {
			ring_del(&it->node);
			ring_add(&it->node, &lru->items);
			lru->hits++;
			return 1;
		}
	}
	it = malloc(sizeof(*it));
	if (unlikely(!it))
		return -1;
	it->key = key;
	ring_add(&it->node, &lru->items);
	return 0;
}

int lru_evict(struct lru *lru, int *key)
{
	struct lru_item *it;

	if (ring_empty(&lru->items))
		return -1;
	it = container_of(lru->items.prev, struct lru_item, node);
	*key = it->key;
	ring_del(&it->node);
	free(it);
	return 0;
}

int lru_peek(const struct lru *lru, int *key)
{
	struct lru_item *it = container_of(lru->items.next, struct lru_item, node);

#ifdef BUG
	if (!it)
#else
	if (ring_empty(&lru->items))
#endif
		return -1;
	*key = it->key;
	return 0;
}

void lru_exit(struct lru *lru)
{
	struct lru_item *it, *tmp;

	ring_for_each_entry_safe(it, tmp, &lru->items, node) {
		ring_del(&it->node);
		free(it);
	}
}
