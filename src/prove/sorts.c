// Both are fixpoints over all the routines at once.
#include "prove/sorts.h"

#include "ir/graph.h"

// ---- Ints. Those that meet the ints in nodes are data. So are those that are only copied and
// compared with their like. The rest are counts. A sort spreads along every flow, both ways.

typedef struct Spread {
  GHashTable *reached;
  bool from_nodes; // it starts at the fields of nodes; otherwise at constants and arithmetic
  bool changed;
} Spread;

static void reach(Spread *spread, const void *owner) {
  if (owner)
    spread->changed |= g_hash_table_add(spread->reached, (gpointer)owner);
}

// NULL stands for a constant.
static bool is_reached(const Spread *spread, const void *owner) {
  return owner ? g_hash_table_contains(spread->reached, owner) : !spread->from_nodes;
}

static void relate(Spread *spread, const void *a, const void *b) {
  if (is_reached(spread, a) || is_reached(spread, b)) {
    reach(spread, a);
    reach(spread, b);
  }
}

static const void *owner_of(const Function *function, size_t local) {
  if (local == NO_INDEX)
    return NULL;
  const Local *declared = &function->locals[local];
  return declared->object ? (const void *)declared->field : declared;
}

const Type *sorts_result_type(const Function *function, size_t number) {
  return number == 0 ? &function->result : &function->further_results[number - 1].type;
}

static void spread_statement(Spread *spread, const Function *function, const Statement *at) {
  const void *target = owner_of(function, at->target);
  const void *left = owner_of(function, at->left.local);
  const void *right = owner_of(function, at->right.local);
  switch (at->kind) {
  case STATEMENT_COPY:
    relate(spread, target, left);
    break;
  case STATEMENT_LOAD:
    relate(spread, target, at->field);
    break;
  case STATEMENT_STORE:
    relate(spread, at->field, right);
    break;
  case STATEMENT_ARITHMETIC:
  case STATEMENT_CHOOSE:
    relate(spread, target, NULL);
    relate(spread, target, left);
    relate(spread, target, right);
    break;
  case STATEMENT_BRANCH:
    relate(spread, left, right);
    break;
  case STATEMENT_RETURN:
    relate(spread, sorts_result_type(function, 0), left);
    for (size_t i = 0; i < at->argument_count; i++)
      relate(spread, sorts_result_type(function, i + 1),
             owner_of(function, at->arguments[i].local));
    break;
  default:
    break;
  }
}

static void relate_signatures(Spread *spread, const Function *a, const Function *b) {
  for (size_t i = 0; i <= MIN(a->further_result_count, b->further_result_count); i++)
    relate(spread, sorts_result_type(a, i), sorts_result_type(b, i));
  g_assert(a->parameter_count == b->parameter_count);
  for (size_t i = 1; i <= a->parameter_count; i++)
    relate(spread, &a->locals[i], &b->locals[i]);
}

static void spread_claim(Spread *spread, const Model *model, const Correspondence *lines) {
  FOR_EACH (const CallCase, call_case, model->call_cases)
    if (call_case->routine[SIDE_SUPER])
      relate_signatures(spread, call_case->routine[SIDE_SUPER]->function,
                        call_case->routine[SIDE_SUB]->function);
  FOR_EACH_VALUE (const RootPair, pair, lines->roots) {
    const Path *super = &pair->path[SIDE_SUPER];
    const Path *sub = &pair->path[SIDE_SUB];
    if (super->length && sub->length)
      relate(spread, super->fields[super->length - 1], sub->fields[sub->length - 1]);
  }
}

static GHashTable *spread_from(const Model *model, const Correspondence *lines, bool nodes) {
  Spread spread = {g_hash_table_new(NULL, NULL), nodes, true};
  FOR_EACH (const Field, field, model->lowered->program->fields)
    if (nodes && field_node(field))
      reach(&spread, field);
  while (spread.changed) {
    spread.changed = false;
    FOR_EACH (const Routine, routine, model->routines)
      FOR_EACH_STATEMENT (const Statement, at, routine->function)
        spread_statement(&spread, routine->function, at);
    spread_claim(&spread, model, lines);
  }
  return spread.reached;
}

static gboolean is_in(gpointer owner, G_GNUC_UNUSED gpointer value, gpointer set) {
  return g_hash_table_contains(set, owner);
}

GHashTable *sorts_find_counts(const Model *model) {
  g_autoptr(Correspondence) lines =
      program_copy_correspondence(model->lowered, model->correspondence);
  g_autoptr(GHashTable) stored = spread_from(model, lines, true);
  GHashTable *counts = spread_from(model, lines, false);
  g_hash_table_foreach_remove(counts, is_in, stored);
  return counts;
}

// ---- Classes of data

static HeapField *first_unclassified(const Model *model, Side side) {
  FOR_EACH (HeapField, field, model->fields)
    if (field->sort == SORT_DATA && field->side == side && field->data_class == DATA_CLASS_ANY)
      return field;
  return NULL;
}

static void add_class(Model *model, HeapField *super, HeapField *sub) {
  if (super)
    super->data_class = model->data_classes;
  if (sub)
    sub->data_class = model->data_classes;
  model->data_classes++;
}

// Fields that the correspondence leaves out are paired in the order of their first use. Any pairing
// is sound, because the abstraction notices when two fields of a class hold different data.
static void classify_fields(Model *model) {
  FOR_EACH_VALUE (const FieldPair, pair, model->correspondence->fields) {
    HeapField *super = model_heap_field(model, SIDE_SUPER, pair->field[SIDE_SUPER]);
    HeapField *sub = model_heap_field(model, SIDE_SUB, pair->field[SIDE_SUB]);
    if (super->sort == SORT_DATA && sub->sort == SORT_DATA && super->data_class == DATA_CLASS_ANY &&
        sub->data_class == DATA_CLASS_ANY)
      add_class(model, super, sub);
  }
  while (first_unclassified(model, SIDE_SUPER) || first_unclassified(model, SIDE_SUB))
    add_class(model, first_unclassified(model, SIDE_SUPER), first_unclassified(model, SIDE_SUB));
  model->data_classes = MAX(model->data_classes, 1);
}

static size_t join_classes(size_t a, size_t b) {
  if (a == DATA_CLASS_ANY || a == b)
    return b;
  return b == DATA_CLASS_ANY ? a : DATA_CLASS_MIXED;
}

static size_t term_class(Rvalue term) {
  return term.variable ? term.variable->data_class : DATA_CLASS_ANY;
}

size_t data_class_of(Rvalue left, Rvalue right) {
  const size_t data_class = join_classes(term_class(left), term_class(right));
  return data_class == DATA_CLASS_ANY ? 0 : data_class;
}

// Returns whether that changed the target.
static bool receive(ProgramVariable *target, size_t data_class) {
  const size_t before = target->data_class;
  target->data_class = join_classes(before, data_class);
  return target->data_class != before;
}

static bool flow_forward(const Routine *routine, const Statement *at) {
  ProgramVariable *target = routine_variable(routine, at->target);
  if (!target)
    return false;
  if (at->kind == STATEMENT_COPY)
    return receive(target, term_class(routine_value(routine, at->left)));
  return at->kind == STATEMENT_LOAD && receive(target, routine_field(routine, at)->data_class);
}

// A result of arithmetic has its datum in every class. If it is stored at once, it gets the class
// of that field, so that comparing it is the same as loading the field and comparing that.
static bool flow_backward(const Routine *routine, const Statement *at) {
  const Statement *store = routine_statement(routine, at->next);
  return at->kind == STATEMENT_ARITHMETIC && statement_stores_data(routine, store) &&
         store->right.local == at->target &&
         receive(routine_variable(routine, at->target), routine_field(routine, store)->data_class);
}

// The receiver of one call is the other object of the next, so values pass between their roots.
static bool flow_between_holders(const Model *model) {
  bool changed = false;
  FOR_EACH (ProgramVariable, target, model->variables)
    FOR_EACH (const ProgramVariable, source, model->variables)
      if (target->kind == VARIABLE_ROOT && target->field == source->field &&
          target->side == source->side && target->object->holder != source->object->holder)
        changed |= receive(target, source->data_class);
  return changed;
}

static bool mixes_classes(const Routine *routine, const Statement *at) {
  if (statement_stores_data(routine, at))
    return join_classes(routine_field(routine, at)->data_class,
                        term_class(routine_value(routine, at->right))) == DATA_CLASS_MIXED;
  return statement_compares_data(routine, at) &&
         data_class_of(routine_value(routine, at->left), routine_value(routine, at->right)) ==
             DATA_CLASS_MIXED;
}

// ---- Enumerations

// A field is the same variable in both of the client's objects.
static bool assigns(const Routine *routine, const Statement *at, const ProgramVariable *x) {
  const ProgramVariable *target = routine_variable(routine, at->target);
  return target == x || (target && x->kind == VARIABLE_ROOT && target->field == x->field &&
                         target->side == x->side);
}

static bool takes_only_constants(const Model *model, const ProgramVariable *x) {
  bool takes_constant = false;
  FOR_EACH (const Routine, routine, model->routines)
    FOR_EACH_STATEMENT (const Statement, at, routine->function) {
      if (!assigns(routine, at, x))
        continue;
      if (at->kind != STATEMENT_COPY)
        return false;
      const Rvalue value = routine_value(routine, at->left);
      takes_constant |= value.variable ? value.variable->is_enumeration : value.constant != 0;
    }
  return takes_constant;
}

static void find_enumerations(Model *model) {
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (ProgramVariable, x, model->variables)
      if (x->sort == SORT_COUNT && !x->is_enumeration && takes_only_constants(model, x))
        changed = x->is_enumeration = true;
  }
}

// ---- All

void sorts_classify(Model *model) {
  find_enumerations(model);
  classify_fields(model);
  for (bool changed = true; changed;) {
    changed = flow_between_holders(model);
    FOR_EACH (const Routine, routine, model->routines)
      FOR_EACH_STATEMENT (const Statement, at, routine->function)
        changed |= flow_forward(routine, at) || flow_backward(routine, at);
  }
  FOR_EACH (Routine, routine, model->routines) {
    FOR_EACH_STATEMENT (Statement, at, routine->function)
      if (mixes_classes(routine, at))
        statement_give_up(at, "data that moves between, or is compared across, two fields");
    function_reorder(routine->function);
  }
}
