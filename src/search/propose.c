// Proposes %field lines.
//
// Three choices decide the rest: which nodes are sentinels, one pair of roots, and one pair of
// links to walk along. Each such seed is grown greedily by every line that the samples allow. A
// list and its mirror image both pass on shape alone, so lines about values weigh most.
#include "search/propose.h"

#include "search/places.h"

enum { MAX_SENTINELS = 4, MAX_PROPOSALS = 6, MAX_TRIALS = 200000 };

typedef struct Proposer {
  const SubtypeClaim *claim;
  const GPtrArray *samples;
  Budget *budget;
  Pairing *pairing;
  GArray *roots;     // RootPair: every line that the types allow
  GArray *fields;    // FieldPair, likewise
  GArray *sentinels; // RootPair, with null on one side
  GPtrArray *found;  // Correspondence
  size_t trials;
} Proposer;

bool proposal_holds(const SubtypeClaim *claim, const Correspondence *lines, const PairState *state,
                    Pairing *pairing) {
  for (size_t i = 0; i < state->objects->len; i++) {
    Couple objects = pair_state_object(state, i);
    if (pair_objects_are_as_claimed(claim, state->heap, objects) &&
        !pairing_compute(pairing, state->heap, lines, objects, NULL))
      return false;
  }
  return true;
}

static bool fits(Proposer *proposer, const Correspondence *lines) {
  if (++proposer->trials > MAX_TRIALS || budget_check(proposer->budget) != EXHAUSTED_NOTHING)
    return false;
  for (size_t i = 0; i < proposer->samples->len; i++)
    if (!proposal_holds(proposer->claim, lines, proposer->samples->pdata[i], proposer->pairing))
      return false;
  return true;
}

// The lines that the types allow

static bool is_never_null(const Proposer *proposer, Side side, const Path *path) {
  for (size_t i = 0; i < proposer->samples->len; i++) {
    const PairState *state = proposer->samples->pdata[i];
    if (heap_follow(state->heap, pair_state_object(state, 0).side[side], path) == 0)
      return false;
  }
  return true;
}

// A node that is always there may be a sentinel, and the structure may start at one of its links.
static void add_paths_through_sentinels(Proposer *proposer, Side side, Places *places) {
  for (size_t r = 0, plain = places->roots->len; r < plain; r++) {
    Path path = g_array_index(places->roots, Path, r);
    if (!type_is_node(path_type(&path)) || !is_never_null(proposer, side, &path))
      continue;
    RootPair sentinel = {0};
    sentinel.path[side] = path;
    if (proposer->sentinels->len < MAX_SENTINELS)
      g_array_append_val(proposer->sentinels, sentinel);
    const Record *node = type_node(path_type(&path));
    path.length++;
    for (size_t f = 0; f < places->fields->len; f++) {
      const Field *field = path.fields[path.length - 1] = places->fields->pdata[f];
      if (field_node(field) == node && type_is_node(field->type))
        g_array_append_val(places->roots, path);
    }
  }
}

// Fields of one name come first, and values before links.
static int rank_field_line(const FieldPair *line) {
  return 2 * (type_is_node(line->field[SIDE_SUPER]->type)) +
         (strcmp(line->field[SIDE_SUPER]->name, line->field[SIDE_SUB]->name) != 0);
}

static int compare_field_lines(gconstpointer a, gconstpointer b) {
  return rank_field_line(a) - rank_field_line(b);
}

static void list_lines(Proposer *proposer) {
  g_autoptr(Places) super = places_new(proposer->claim->interface->classes[SIDE_SUPER]);
  g_autoptr(Places) sub = places_new(proposer->claim->interface->classes[SIDE_SUB]);
  add_paths_through_sentinels(proposer, SIDE_SUPER, super);
  add_paths_through_sentinels(proposer, SIDE_SUB, sub);
  for (size_t a = 0; a < super->roots->len; a++)
    for (size_t b = 0; b < sub->roots->len; b++) {
      RootPair line = {
          .path = {g_array_index(super->roots, Path, a), g_array_index(sub->roots, Path, b)}};
      if (path_type(&line.path[SIDE_SUPER]).kind == path_type(&line.path[SIDE_SUB]).kind)
        g_array_append_val(proposer->roots, line);
    }
  for (size_t a = 0; a < super->fields->len; a++)
    for (size_t b = 0; b < sub->fields->len; b++) {
      FieldPair line = {.field = {super->fields->pdata[a], sub->fields->pdata[b]}};
      const Type type = line.field[SIDE_SUPER]->type;
      if (type_alike(type, line.field[SIDE_SUB]->type) && !type_is_object(type))
        g_array_append_val(proposer->fields, line);
    }
  g_array_sort(proposer->fields, compare_field_lines);
}

// Sets of lines

static const RootPair *root_at(const Correspondence *lines, size_t index) {
  return &g_array_index(lines->roots, RootPair, index);
}

static const FieldPair *field_at(const Correspondence *lines, size_t index) {
  return &g_array_index(lines->fields, FieldPair, index);
}

static Correspondence *copy_lines(const Correspondence *lines) {
  Correspondence *copy = correspondence_new();
  g_array_append_vals(copy->roots, lines->roots->data, lines->roots->len);
  g_array_append_vals(copy->fields, lines->fields->data, lines->fields->len);
  return copy;
}

static bool is_sentinel(const RootPair *line) {
  return line->path[SIDE_SUPER].length == 0 || line->path[SIDE_SUB].length == 0;
}

static bool starts_with(const Path *path, const Path *start) {
  return start->length <= path->length &&
         memcmp(path->fields, start->fields, start->length * sizeof(Field *)) == 0;
}

static bool has_root(const Correspondence *lines, const RootPair *line) {
  for (size_t i = 0; i < lines->roots->len; i++) {
    size_t equal = 0;
    for (size_t side = 0; side < SIDE_COUNT; side++)
      equal += root_at(lines, i)->path[side].length == line->path[side].length &&
               starts_with(&root_at(lines, i)->path[side], &line->path[side]);
    if (equal == SIDE_COUNT)
      return true;
  }
  return false;
}

static bool has_field(const Correspondence *lines, const FieldPair *line) {
  for (size_t i = 0; i < lines->fields->len; i++)
    if (memcmp(field_at(lines, i)->field, line->field, sizeof line->field) == 0)
      return true;
  return false;
}

static bool includes(const Correspondence *all, const Correspondence *some) {
  for (size_t i = 0; i < some->roots->len; i++)
    if (!has_root(all, root_at(some, i)))
      return false;
  for (size_t i = 0; i < some->fields->len; i++)
    if (!has_field(all, field_at(some, i)))
      return false;
  return true;
}

// Whether some line already pairs nodes of these two structs. `clashes`: or one with a third.
static bool pairs_structs(const Correspondence *lines, const Record *super, const Record *sub,
                          bool *clashes) {
  bool found = false;
  for (size_t i = 0; i < lines->roots->len + lines->fields->len; i++) {
    bool is_root = i < lines->roots->len;
    if (is_root && is_sentinel(root_at(lines, i)))
      continue;
    Type types[SIDE_COUNT];
    for (size_t side = 0; side < SIDE_COUNT; side++)
      types[side] = is_root ? path_type(&root_at(lines, i)->path[side])
                            : field_at(lines, i - lines->roots->len)->field[side]->type;
    if (!type_is_node(types[SIDE_SUPER]))
      continue;
    found |= type_node(types[SIDE_SUPER]) == super && type_node(types[SIDE_SUB]) == sub;
    *clashes |= (type_node(types[SIDE_SUPER]) == super) != (type_node(types[SIDE_SUB]) == sub);
  }
  return found;
}

bool proposal_pairs_structs(const Correspondence *lines, const Record *super, const Record *sub) {
  bool clashes = false;
  return pairs_structs(lines, super, sub, &clashes);
}

// Structs pair up one to one.
static bool types_clash(const Correspondence *lines, Type super, Type sub) {
  bool clashes = false;
  if (type_is_node(super))
    pairs_structs(lines, type_node(super), type_node(sub), &clashes);
  return clashes;
}

// Each place has one line at most, and only a sentinel's is passed by other paths.
static bool try_root(Proposer *proposer, Correspondence *lines, const RootPair *line) {
  for (size_t i = 0; i < lines->roots->len; i++)
    for (size_t side = 0; side < SIDE_COUNT; side++) {
      const Path *taken = &root_at(lines, i)->path[side];
      if (taken->length > 0 &&
          (starts_with(taken, &line->path[side]) ||
           (!is_sentinel(root_at(lines, i)) && starts_with(&line->path[side], taken))))
        return false;
    }
  if (types_clash(lines, path_type(&line->path[SIDE_SUPER]), path_type(&line->path[SIDE_SUB])))
    return false;
  g_array_append_vals(lines->roots, line, 1);
  if (fits(proposer, lines))
    return true;
  g_array_set_size(lines->roots, lines->roots->len - 1);
  return false;
}

static bool try_field(Proposer *proposer, Correspondence *lines, const FieldPair *line) {
  const Field *super = line->field[SIDE_SUPER];
  const Field *sub = line->field[SIDE_SUB];
  for (size_t i = 0; i < lines->fields->len; i++)
    if (field_at(lines, i)->field[SIDE_SUPER] == super ||
        field_at(lines, i)->field[SIDE_SUB] == sub)
      return false;
  bool clashes = types_clash(lines, super->type, sub->type);
  if (!pairs_structs(lines, field_node(super), field_node(sub), &clashes) || clashes)
    return false;
  g_array_append_vals(lines->fields, line, 1);
  if (fits(proposer, lines))
    return true;
  g_array_set_size(lines->fields, lines->fields->len - 1);
  return false;
}

// Growing

// A sentinel that a path passes counts once, however many paths do.
static int score_root(const Correspondence *lines, size_t index) {
  const RootPair *line = root_at(lines, index);
  if (is_sentinel(line))
    return -3;
  int score = 0;
  for (size_t side = 0; side < SIDE_COUNT; side++) {
    Path place = line->path[side];
    bool passes = field_node(place.fields[place.length - 1]) != NULL;
    place.length -= passes;
    bool is_first = true;
    for (size_t i = 0; i < index; i++)
      is_first &=
          is_sentinel(root_at(lines, i)) || !starts_with(&root_at(lines, i)->path[side], &place);
    score += 10 * is_first - passes * is_first;
  }
  const Path *paths = line->path;
  return score + (strcmp(paths[SIDE_SUPER].fields[paths[SIDE_SUPER].length - 1]->name,
                         paths[SIDE_SUB].fields[paths[SIDE_SUB].length - 1]->name) == 0);
}

static int score(const Correspondence *lines) {
  static const int by_rank[] = {81, 80, 61, 60};
  int sum = 0;
  for (size_t i = 0; i < lines->roots->len; i++)
    sum += score_root(lines, i);
  for (size_t i = 0; i < lines->fields->len; i++)
    sum += by_rank[rank_field_line(field_at(lines, i))];
  return sum;
}

static void grow_fields(Proposer *proposer, Correspondence *lines) {
  for (size_t known = SIZE_MAX; known != lines->fields->len;) {
    known = lines->fields->len;
    for (size_t i = 0; i < proposer->fields->len; i++)
      try_field(proposer, lines, &g_array_index(proposer->fields, FieldPair, i));
  }
}

// Adds the root that leads to most, until none fits. Takes `lines` over.
static Correspondence *grow(Proposer *proposer, Correspondence *lines) {
  grow_fields(proposer, lines);
  for (;;) {
    Correspondence *best = NULL;
    for (size_t i = 0; i < proposer->roots->len; i++) {
      g_autoptr(Correspondence) next = copy_lines(lines);
      if (!try_root(proposer, next, &g_array_index(proposer->roots, RootPair, i)))
        continue;
      grow_fields(proposer, next);
      if (!best || score(next) > score(best)) {
        correspondence_free(best);
        best = g_steal_pointer(&next);
      }
    }
    if (!best)
      return lines;
    correspondence_free(lines);
    lines = best;
  }
}

static bool has_needless_sentinel(Proposer *proposer, const Correspondence *lines) {
  for (size_t i = proposer->claim->declared->roots->len; i < lines->roots->len; i++) {
    if (!is_sentinel(root_at(lines, i)))
      continue;
    g_autoptr(Correspondence) without = copy_lines(lines);
    g_array_remove_index(without->roots, i);
    if (fits(proposer, without))
      return true;
  }
  return false;
}

static bool is_covered(const Proposer *proposer, const Correspondence *lines) {
  for (size_t i = 0; i < proposer->found->len; i++)
    if (includes(proposer->found->pdata[i], lines))
      return true;
  return false;
}

static void grow_seed(Proposer *proposer, const Correspondence *seed) {
  if (!correspondence_is_empty(seed) && is_covered(proposer, seed))
    return;
  g_autoptr(Correspondence) lines = grow(proposer, copy_lines(seed));
  if (correspondence_is_empty(lines) || is_covered(proposer, lines) ||
      has_needless_sentinel(proposer, lines))
    return;
  for (size_t i = proposer->found->len; i-- > 0;)
    if (includes(lines, proposer->found->pdata[i]))
      g_ptr_array_remove_index(proposer->found, i);
  g_ptr_array_add(proposer->found, g_steal_pointer(&lines));
}

static void grow_all_seeds(Proposer *proposer, const Correspondence *base) {
  for (size_t r = 0; r < proposer->roots->len; r++) {
    g_autoptr(Correspondence) rooted = copy_lines(base);
    if (!try_root(proposer, rooted, &g_array_index(proposer->roots, RootPair, r)))
      continue;
    for (size_t f = 0; f < proposer->fields->len; f++) {
      const FieldPair *link = &g_array_index(proposer->fields, FieldPair, f);
      g_autoptr(Correspondence) seed = copy_lines(rooted);
      if (type_is_node(link->field[SIDE_SUPER]->type) && try_field(proposer, seed, link))
        grow_seed(proposer, seed);
    }
  }
  grow_seed(proposer, base);
}

static int compare_proposals(gconstpointer a, gconstpointer b) {
  return score(*(Correspondence *const *)b) - score(*(Correspondence *const *)a);
}

static int compare_declarations(gconstpointer a, gconstpointer b) {
  const Field *left = ((const FieldPair *)a)->field[SIDE_SUPER];
  const Field *right = ((const FieldPair *)b)->field[SIDE_SUPER];
  int by_struct = strcmp(field_node(left) ? field_node(left)->name : "",
                         field_node(right) ? field_node(right)->name : "");
  return by_struct ? by_struct : (int)left->slot - (int)right->slot;
}

GPtrArray *propose_correspondences(const SubtypeClaim *claim, const GPtrArray *samples,
                                   Budget *budget) {
  g_autoptr(Pairing) pairing = pairing_new();
  g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(RootPair));
  g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(FieldPair));
  g_autoptr(GArray) sentinels = g_array_new(FALSE, FALSE, sizeof(RootPair));
  GPtrArray *found = g_ptr_array_new_with_free_func((GDestroyNotify)correspondence_free);
  Proposer proposer = {claim, samples, budget, pairing, roots, fields, sentinels, found, 0};
  if (samples->len == 0)
    return found;
  list_lines(&proposer);
  for (size_t subset = 0; subset < (size_t)1 << sentinels->len; subset++) {
    g_autoptr(Correspondence) base = copy_lines(claim->declared);
    for (size_t i = 0; i < sentinels->len; i++)
      if ((subset >> i & 1) && !has_root(base, &g_array_index(sentinels, RootPair, i)))
        g_array_append_val(base->roots, g_array_index(sentinels, RootPair, i));
    if (fits(&proposer, base))
      grow_all_seeds(&proposer, base);
  }
  g_ptr_array_sort(found, compare_proposals);
  g_ptr_array_set_size(found, MIN((gint)found->len, MAX_PROPOSALS));
  for (size_t i = 0; i < found->len && correspondence_is_empty(claim->declared); i++)
    g_array_sort(((Correspondence *)found->pdata[i])->fields, compare_declarations);
  return found;
}
