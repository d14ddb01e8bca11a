// From each load, a walk goes backwards until it meets stores, and unites all that it passes.
#include "front/java/variables.h"

#include "base/each.h"

// One way into an instruction.
typedef struct Predecessor {
  size_t first; // all from here to before `end`, for a handler
  size_t end;
  bool throws; // so the instruction has not had its effect
} Predecessor;

struct Webs {
  const Bytecode *code;
  GArray **predecessors; // by instruction
  // A union-find forest. A *point* is a slot just before an instruction, or what one stores.
  GHashTable *parents;
};

static size_t point_before(size_t instruction, uint16_t slot) {
  return ((instruction << 16 | slot) << 1) + 1;
}

static size_t point_stored(size_t instruction, uint16_t slot) {
  return point_before(instruction, slot) + 1;
}

static size_t parent_of(const Webs *webs, size_t point) {
  const size_t parent =
      GPOINTER_TO_SIZE(g_hash_table_lookup(webs->parents, GSIZE_TO_POINTER(point)));
  return parent ? parent : point;
}

static void set_parent(Webs *webs, size_t point, size_t parent) {
  g_hash_table_insert(webs->parents, GSIZE_TO_POINTER(point), GSIZE_TO_POINTER(parent));
}

static size_t find(Webs *webs, size_t point) {
  for (size_t parent; (parent = parent_of(webs, point)) != point; point = parent)
    set_parent(webs, point, parent_of(webs, parent));
  return point;
}

// Returns whether the second point is met for the first time.
static bool unite(Webs *webs, size_t known, size_t point) {
  const bool is_new = !g_hash_table_contains(webs->parents, GSIZE_TO_POINTER(point));
  set_parent(webs, find(webs, point), find(webs, known));
  return is_new;
}

// An increment counts as a load, since the variable stays the same.
static void walk_back(Webs *webs, size_t load) {
  const uint16_t slot = bytecode_at(webs->code, load)->slot;
  const size_t web = point_before(load, slot);
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(size_t));
  if (unite(webs, web, web))
    g_array_append_val(pending, load);
  FOR_EACH_VALUE (const size_t, reached, pending) {
    const GArray *ways = webs->predecessors[*reached];
    FOR_EACH_VALUE (const Predecessor, way, ways)
      for (size_t at = way->first; at < way->end; at++) {
        const JvmInstruction *instruction = bytecode_at(webs->code, at);
        if (!way->throws && instruction->operation == JVM_STORE && instruction->slot == slot)
          unite(webs, web, point_stored(at, slot));
        else if (unite(webs, web, point_before(at, slot)))
          g_array_append_val(pending, at);
      }
  }
}

static void add_way(Webs *webs, size_t to, Predecessor way) {
  g_array_append_val(webs->predecessors[to], way);
}

Webs *webs_new(const Bytecode *code) {
  Webs *webs = g_new(Webs, 1);
  *webs = (Webs){code, g_new(GArray *, code->instructions->len), g_hash_table_new(NULL, NULL)};
  for (guint i = 0; i < code->instructions->len; i++)
    webs->predecessors[i] = g_array_new(false, false, sizeof(Predecessor));
  FOR_EACH_VALUE (const JvmInstruction, instruction, code->instructions) {
    const Predecessor way = {instruction_index, instruction_index + 1, false};
    if (instruction_goes_on(instruction))
      add_way(webs, way.end, way);
    if (instruction->target != NO_INDEX)
      add_way(webs, instruction->target, way);
    if (instruction->cases)
      FOR_EACH_VALUE (const JvmCase, each, instruction->cases)
        add_way(webs, each->target, way);
  }
  FOR_EACH_VALUE (const JvmHandler, handler, code->handlers)
    add_way(webs, handler->target, (Predecessor){handler->start, handler->end, true});
  FOR_EACH_VALUE (const JvmInstruction, instruction, code->instructions)
    if (instruction->operation == JVM_LOAD || instruction->operation == JVM_INCREMENT)
      walk_back(webs, instruction_index);
  return webs;
}

void webs_free(Webs *webs) {
  if (!webs)
    return;
  for (guint i = 0; i < webs->code->instructions->len; i++)
    g_array_unref(webs->predecessors[i]);
  g_free(webs->predecessors);
  g_hash_table_unref(webs->parents);
  g_free(webs);
}

size_t web_of_instruction(Webs *webs, size_t instruction) {
  const JvmInstruction *at = bytecode_at(webs->code, instruction);
  return find(webs,
              (at->operation == JVM_STORE ? point_stored : point_before)(instruction, at->slot));
}

size_t web_of_parameter(Webs *webs, uint16_t slot) {
  return find(webs, point_before(0, slot));
}

bool webs_is_join(const Webs *webs, size_t instruction) {
  const GArray *ways = webs->predecessors[instruction];
  return ways->len + (instruction == 0) > 1 ||
         (ways->len == 1 && g_array_index(ways, Predecessor, 0).throws);
}
