// expect: proved with --reference zeroed.c
// says: list = {0}
// expect: refuted with --reference zeroed.c -DMARK_FORGETS
struct list {
  _Bool has_one, has_two, is_marked;
};

void create_node(struct list *list) {
  list->has_two = list->has_one;
  list->has_one = 1;
}

void mark(struct list *list) {
  list->is_marked = 1;
#ifdef MARK_FORGETS
  list->has_one = list->has_two = 0;
#endif
}

int is_ready(const struct list *list) {
  return list->is_marked && list->has_two;
}
