#include "prove/safety/backbone.h"

#include "base/each.h"
#include "search/program_search.h"

enum { MAX_SAMPLES = 160, MAX_SAMPLE_WORDS = 600, TELLING_WORDS = 40 };

struct HeapSamples {
  GPtrArray *runs; // ProgramRun
  size_t offered;
  size_t largest;
  GRand *random;
};

// Reservoir sampling gives each state the same chance, but the smallest tell little.
static void offer(const ProgramRun *run, void *context) {
  HeapSamples *samples = context;
  const size_t words = run->heap->length - run->heap->globals_end;
  if (words > MAX_SAMPLE_WORDS || words < MIN(samples->largest / 2, TELLING_WORDS))
    return;
  samples->largest = MAX(samples->largest, words);
  const guint place = (guint)g_rand_int_range(samples->random, 0, (gint32)++samples->offered);
  if (samples->runs->len < MAX_SAMPLES)
    g_ptr_array_add(samples->runs, program_run_copy(run));
  else if (place < MAX_SAMPLES)
    program_run_assign(samples->runs->pdata[place], run);
}

HeapSamples *samples_new(const Program *program, const Function *entry) {
  HeapSamples *samples = g_new0(HeapSamples, 1);
  samples->runs = g_ptr_array_new_with_free_func((GDestroyNotify)program_run_free);
  samples->random = g_rand_new_with_seed(1);
  program_search_sample(program, entry, offer, samples);
  return samples;
}

void samples_free(HeapSamples *samples) {
  if (!samples)
    return;
  g_ptr_array_unref(samples->runs);
  g_rand_free(samples->random);
  g_free(samples);
}

// ---- All the samples as one graph

typedef struct SampleBlock {
  size_t type;
  bool is_named; // a variable points to it
  size_t owner;  // or NO_INDEX
} SampleBlock;

typedef struct SampleEdge {
  size_t from;
  size_t to;
  size_t link;
  bool owns;
  bool is_explained; // by a trait of its link
} SampleEdge;

typedef struct SampleGraph {
  GArray *links;  // HeapLink
  GArray *blocks; // SampleBlock
  GArray *edges;  // SampleEdge
  BackboneChoice choice;
} SampleGraph;

static SampleBlock *block_at(const SampleGraph *graph, size_t index) {
  return &g_array_index(graph->blocks, SampleBlock, index);
}

static size_t type_of_cell(const HeapLayout *layout, const Cell *cell) {
  FOR_EACH_VALUE (const BlockType, type, layout->block_types)
    if (cell->storage == STORAGE_MALLOC && !cell->freed &&
        block_types_equal(*type, (BlockType){cell->record, cell->length, cell->is_cut}))
      return type_index;
  return NO_INDEX;
}

static void add_pointer(SampleGraph *graph, size_t from, size_t position, size_t to,
                        Value pointer) {
  FOR_EACH_VALUE (const HeapLink, link, graph->links)
    if (link->slot->block_type == block_at(graph, from)->type && !link->slot->saves_for &&
        link->slot->position == position && link_target(link).block == block_at(graph, to)->type &&
        link_target(link).number == address_offset(pointer))
      g_array_append_vals(graph->edges, &(SampleEdge){from, to, .link = link_index}, 1);
}

static void add_sample(SampleGraph *graph, const HeapLayout *layout, const ProgramRun *run) {
  const Heap *heap = run->heap;
  g_autofree size_t *numbers = g_new0(size_t, heap->length); // by reference: its block + 1
  for (Value at = 1; at < (Value)heap->length; at = heap_next(heap, at)) {
    const SampleBlock block = {type_of_cell(layout, heap_cell(heap, at)), false, NO_INDEX};
    if (block.type != NO_INDEX)
      numbers[at] = g_array_append_val(graph->blocks, block)->len;
  }
  g_autoptr(GArray) roots = g_array_new(false, false, sizeof(Value));
  program_run_list_roots(run, roots);
  for (Value at = 1; at < (Value)heap->length; at = heap_next(heap, at)) {
    const Cell *cell = heap_cell(heap, at);
    for (size_t position = 0; position < cell->length; position++) {
      const Value target = address_cell(cell->fields[position]);
      if (!type_is_pointer(cell_field(cell, position)->type) || !numbers[target])
        continue;
      if (numbers[at])
        add_pointer(graph, numbers[at] - 1, position, numbers[target] - 1, cell->fields[position]);
      else
        g_array_append_val(roots, target);
    }
  }
  FOR_EACH_VALUE (const Value, root, roots)
    if (numbers[*root])
      block_at(graph, numbers[*root] - 1)->is_named = true;
}

// ---- The backbone

static bool is_above(const SampleGraph *graph, size_t ancestor, size_t block) {
  while (block != NO_INDEX && block != ancestor)
    block = block_at(graph, block)->owner;
  return block == ancestor;
}

// Lets the link own what it can. Returns how many of those blocks have no variable.
static size_t add_to_forest(SampleGraph *graph, size_t link) {
  size_t gain = 0;
  FOR_EACH_VALUE (SampleEdge, edge, graph->edges) {
    SampleBlock *target = block_at(graph, edge->to);
    if (edge->link == link && target->owner == NO_INDEX && !is_above(graph, edge->to, edge->from)) {
      target->owner = edge->from;
      edge->owns = true;
      gain += !target->is_named;
    }
  }
  return gain;
}

static void take_from_forest(SampleGraph *graph, size_t link) {
  FOR_EACH_VALUE (SampleEdge, edge, graph->edges)
    if (edge->link == link && edge->owns) {
      block_at(graph, edge->to)->owner = NO_INDEX;
      edge->owns = false;
    }
}

static size_t count_held(const SampleGraph *graph) {
  size_t count = 0;
  for (size_t index = 0; index < graph->blocks->len; index++) {
    size_t above = index;
    while (above != NO_INDEX && !block_at(graph, above)->is_named)
      above = block_at(graph, above)->owner;
    count += above != NO_INDEX;
  }
  return count;
}

static size_t count_edges(const SampleGraph *graph, size_t link, size_t *targets) {
  g_autofree bool *is_target = g_new0(bool, graph->blocks->len + 1);
  size_t count = *targets = 0;
  FOR_EACH_VALUE (const SampleEdge, edge, graph->edges)
    if (edge->link == link) {
      count++;
      *targets += !is_target[edge->to];
      is_target[edge->to] = true;
    }
  return count;
}

// A link that often leads several blocks to one, as a `parent` does, comes after all others. Among
// equals, the more blocks it brings under the variables the better, and best if the program reads
// it. 0 if it adds nothing.
static size_t merit(SampleGraph *graph, size_t link, bool is_shunned) {
  size_t targets = 0;
  const size_t edges = count_edges(graph, link, &targets);
  const size_t gain = add_to_forest(graph, link);
  const size_t held = count_held(graph);
  take_from_forest(graph, link);
  const bool is_preferred = 20 * targets >= 19 * edges && !is_shunned;
  const bool is_loaded = g_array_index(graph->links, HeapLink, link).slot->is_loaded;
  const bool is_needed = gain > 0 && (4 * gain >= edges || graph->choice == BACKBONE_WIDEST);
  return !is_needed ? 0 : 1 + is_loaded + 2 * (held + is_preferred * (graph->blocks->len + 1));
}

static size_t best_link(SampleGraph *graph, size_t shunned) {
  size_t best = NO_INDEX, best_merit = 0;
  FOR_EACH_VALUE (const HeapLink, link, graph->links) {
    const size_t own = link->owns ? 0 : merit(graph, link_index, link_index == shunned);
    if (own > best_merit) {
      best = link_index;
      best_merit = own;
    }
  }
  return best;
}

static void choose_backbone(SampleGraph *graph) {
  const size_t shunned = graph->choice == BACKBONE_CONTRARY ? best_link(graph, NO_INDEX) : NO_INDEX;
  for (size_t best; (best = best_link(graph, shunned)) != NO_INDEX;) {
    g_array_index(graph->links, HeapLink, best).owns = true;
    add_to_forest(graph, best);
  }
}

// ---- Traits

// Of the blocks at or above the edge's source that have the type of its target.
static size_t find_ancestor(const SampleGraph *graph, const SampleEdge *edge, EdgeTrait trait) {
  size_t found = NO_INDEX;
  for (size_t at = edge->from; at != NO_INDEX; at = block_at(graph, at)->owner)
    if (block_at(graph, at)->type == block_at(graph, edge->to)->type &&
        (trait == EDGE_FAR || found == NO_INDEX))
      found = at;
  return found;
}

static const SampleEdge *find_way_back(const SampleGraph *graph, const SampleEdge *edge) {
  FOR_EACH_VALUE (const SampleEdge, back, graph->edges)
    if (!back->owns && back->from == edge->to && back->to == edge->from && back->from != back->to)
      return back;
  return NULL;
}

static bool has_trait(const SampleGraph *graph, const SampleEdge *edge, EdgeTrait trait) {
  if (trait == EDGE_UP)
    return block_at(graph, edge->from)->owner == edge->to;
  return trait == EDGE_MUTUAL ? find_way_back(graph, edge) != NULL
                              : find_ancestor(graph, edge, trait) == edge->to;
}

// Returns how many of the link's cross edges have the trait, and no earlier one.
static size_t explain(SampleGraph *graph, size_t link, EdgeTrait trait, bool is_final) {
  size_t count = 0;
  FOR_EACH_VALUE (SampleEdge, edge, graph->edges) {
    if (edge->link != link || edge->owns || edge->is_explained || !has_trait(graph, edge, trait))
      continue;
    count++;
    edge->is_explained = is_final;
    if (is_final && trait == EDGE_MUTUAL)
      g_array_index(graph->links, HeapLink, find_way_back(graph, edge)->link).traits[trait] = true;
  }
  return count;
}

// Each trait makes more kinds of blocks, so it has to explain a fair share of the edges.
static void choose_traits(SampleGraph *graph, size_t link) {
  size_t edges = 0;
  FOR_EACH_VALUE (const SampleEdge, edge, graph->edges)
    edges += edge->link == link && !edge->owns;
  for (;;) {
    EdgeTrait best = EDGE_UP;
    size_t most = 0;
    for (EdgeTrait trait = EDGE_UP; trait < EDGE_TRAIT_COUNT; trait++) {
      const size_t count = explain(graph, link, trait, false);
      best = count > most ? trait : best;
      most = MAX(most, count);
    }
    if (most == 0 || 4 * most < edges)
      return;
    g_array_index(graph->links, HeapLink, link).traits[best] = true;
    edges -= explain(graph, link, best, true);
  }
}

GArray *backbone_guess(const HeapSamples *samples, const HeapLayout *layout,
                       BackboneChoice choice) {
  g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(SampleBlock));
  g_autoptr(GArray) edges = g_array_new(false, false, sizeof(SampleEdge));
  SampleGraph graph = {g_array_new(false, false, sizeof(HeapLink)), blocks, edges, choice};
  FOR_EACH (const Slot, slot, layout->slots)
    FOR_EACH_VALUE (const KnownValue, value, slot->values)
      if (value->kind == KNOWN_POINTER)
        g_array_append_vals(graph.links, &(HeapLink){slot, .value = value_index}, 1);
  FOR_EACH (const ProgramRun, run, samples->runs)
    add_sample(&graph, layout, run);
  choose_backbone(&graph);
  FOR_EACH_VALUE (HeapLink, link, graph.links) {
    size_t targets = 0;
    choose_traits(&graph, link_index);
    // What no sample shows may be all that holds a block. A recursion mostly goes down the
    // backbone.
    link->owns |= link->slot->saves_for ? choice == BACKBONE_WIDEST
                                        : count_edges(&graph, link_index, &targets) == 0;
    link->traits[EDGE_UP] |=
        link->slot->saves_for && link_target(link).block == link->slot->block_type;
  }
  return graph.links;
}
