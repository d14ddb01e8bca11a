#include "prove/sorts.h"

#include "prove/constants.h"
#include "prove/flow.h"

#include <string.h>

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

static const Local *local_at(const Function *method, size_t local) {
  return local == NO_INDEX ? NULL : &method->locals[local];
}

static void relate_signatures(Spread *spread, const Function *a, const Function *b) {
  relate(spread, a, b);
  for (size_t i = 1; i <= MIN(a->parameter_count, b->parameter_count); i++)
    relate(spread, &a->locals[i], &b->locals[i]);
}

static void spread_statement(Spread *spread, const Function *method, const Statement *statement) {
  const Local *target = local_at(method, statement->target);
  const Local *left = local_at(method, statement->left.local);
  const Local *right = local_at(method, statement->right.local);
  if (spread->from_nodes && statement->field && field_node(statement->field))
    reach(spread, statement->field);
  switch (statement->kind) {
  case STATEMENT_COPY:
    relate(spread, target, left);
    break;
  case STATEMENT_LOAD:
    relate(spread, target, statement->field);
    break;
  case STATEMENT_STORE:
    relate(spread, statement->field, right);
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
    relate(spread, method, left);
    break;
  case STATEMENT_CALL:
    if (target)
      relate(spread, target, statement->callee);
    for (size_t i = 0; i < statement->callee->parameter_count; i++)
      relate(spread, &statement->callee->locals[i + 1],
             local_at(method, statement->arguments[i].local));
    break;
  default:
    break;
  }
}

static void spread_method(Spread *spread, const Function *method) {
  for (size_t i = 0; method && i < method->statement_count; i++)
    spread_statement(spread, method, &method->statements[i]);
}

// The expressions of %relation and %construct lines are methods too, but of no class.
static void spread_claim(Spread *spread, const SubtypeClaim *claim, const Correspondence *lines) {
  FOR_EACH_VALUE (const Relation, relation, claim->relations)
    spread_method(spread, relation->holds);
  FOR_EACH (const Operation, pair, claim->interface->methods)
    if (pair->method[SIDE_SUPER])
      relate_signatures(spread, pair->method[SIDE_SUPER], pair->method[SIDE_SUB]);
  FOR_EACH (const Operation, pair, claim->interface->constructors) {
    const Function *sub = pair->method[SIDE_SUB];
    const Function *super = pair->method[SIDE_SUPER];
    for (size_t i = 0; i < sub->parameter_count; i++) {
      spread_method(spread, pair->constructor->arguments[i]);
      relate(spread, &sub->locals[i + 1], pair->constructor->arguments[i]);
      for (size_t j = 1; pair->constructor->arguments[i] && j <= super->parameter_count; j++)
        relate(spread, &super->locals[j], &pair->constructor->arguments[i]->locals[j]);
    }
  }
  FOR_EACH_VALUE (const FieldPair, pair, lines->fields)
    relate(spread, pair->field[SIDE_SUPER], pair->field[SIDE_SUB]);
  FOR_EACH_VALUE (const RootPair, pair, lines->roots) {
    const Path *super = &pair->path[SIDE_SUPER];
    const Path *sub = &pair->path[SIDE_SUB];
    if (super->length && sub->length)
      relate(spread, super->fields[super->length - 1], sub->fields[sub->length - 1]);
  }
}

static GHashTable *spread_from(const SubtypeProblem *problem, const Correspondence *correspondence,
                               bool nodes) {
  Spread spread = {g_hash_table_new(NULL, NULL), nodes, true};
  while (spread.changed) {
    spread.changed = false;
    FOR_EACH (const Function, method, problem->program->functions)
      spread_method(&spread, method);
    FOR_EACH (const Record, class, problem->program->classes)
      for (guint i = 0; class->base && i < class->base->methods->len; i++)
        relate_signatures(&spread, class->methods->pdata[i], class->base->methods->pdata[i]);
    spread_claim(&spread, problem->claim, correspondence);
  }
  return spread.reached;
}

static gboolean is_in(gpointer owner, G_GNUC_UNUSED gpointer value, gpointer set) {
  return g_hash_table_contains(set, owner);
}

GHashTable *sorts_find_counts(const SubtypeProblem *problem, const Correspondence *correspondence) {
  g_autoptr(GHashTable) stored = spread_from(problem, correspondence, true);
  GHashTable *counts = spread_from(problem, correspondence, false);
  g_hash_table_foreach_remove(counts, is_in, stored);
  return counts;
}

Sort sort_of(const Model *model, Type type, const void *owner) {
  switch (type.kind) {
  case TYPE_BOOL:
    return SORT_FLAG;
  case TYPE_INT:
    return g_hash_table_contains(model->counts, owner) ? SORT_COUNT : SORT_DATA;
  case TYPE_DATA:
    return SORT_DATA;
  default:
    return SORT_NODE;
  }
}

// ---- Classes of data

static Column *first_unclassified(const Model *model, Side side) {
  FOR_EACH (Column, column, model->columns)
    if (column->sort == SORT_DATA && column->side == side && column->data_class == DATA_CLASS_ANY)
      return column;
  return NULL;
}

static void add_class(Model *model, Column *super, Column *sub) {
  if (super)
    super->data_class = model->data_classes;
  if (sub)
    sub->data_class = model->data_classes;
  model->data_classes++;
}

// Fields that the correspondence leaves out are paired in the order of their first use. Any pairing
// is sound, because the abstraction notices when two fields of a class hold different data.
static void classify_columns(Model *model) {
  FOR_EACH_VALUE (const FieldPair, pair, model->correspondence->fields) {
    Column *super = model_column(model, SIDE_SUPER, pair->field[SIDE_SUPER]);
    Column *sub = model_column(model, SIDE_SUB, pair->field[SIDE_SUB]);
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

static size_t term_class(FlatOperand term) {
  return term.slot ? term.slot->data_class : DATA_CLASS_ANY;
}

size_t data_class_of(FlatOperand left, FlatOperand right) {
  const size_t data_class = join_classes(term_class(left), term_class(right));
  return data_class == DATA_CLASS_ANY ? 0 : data_class;
}

static History join_histories(History a, History b) {
  return (History){a.computed || b.computed, a.lowered || b.lowered, a.given || b.given};
}

// Returns whether that changed the target.
static bool receive(Slot *target, size_t data_class, History history) {
  const Slot before = *target;
  target->data_class = join_classes(target->data_class, data_class);
  target->history = join_histories(target->history, history);
  return target->data_class != before.data_class ||
         memcmp(&target->history, &before.history, sizeof(History)) != 0;
}

static History history_of(FlatOperand term) {
  if (!term.slot)
    return (History){0};
  return join_histories(term.slot->history, (History){.given = term.slot->kind == SLOT_ARGUMENT});
}

// Of the value that an instruction gives to a count.
static History history_after(const Instruction *at) {
  const bool computes = at->kind == INSTRUCTION_ARITHMETIC;
  const History own = {.computed = computes,
                       .lowered =
                           computes && (at->op == OPERATOR_SUBTRACT || at->right.constant < 0),
                       .given = at->kind == INSTRUCTION_CHOOSE || constants_has_limit(at)};
  return join_histories(own, join_histories(history_of(at->left), history_of(at->right)));
}

static bool flow_forward(const Instruction *instruction) {
  Slot *target = instruction->target;
  if (target && target->sort == SORT_COUNT)
    return receive(target, DATA_CLASS_ANY, history_after(instruction));
  if (instruction->kind == INSTRUCTION_COPY)
    return receive(target, term_class(instruction->left), (History){0});
  return instruction->kind == INSTRUCTION_LOAD &&
         receive(target, instruction->column->data_class, (History){0});
}

// A result of arithmetic has its datum in every class. If it is stored at once, it gets the class
// of that field, so that comparing it is the same as loading the field and comparing that.
static bool flow_backward(const Instruction *instruction) {
  const Instruction *store = instruction->next;
  return instruction->kind == INSTRUCTION_ARITHMETIC && instruction_stores_data(store) &&
         store->right.slot == instruction->target &&
         receive(instruction->target, store->column->data_class, (History){0});
}

// The receiver of one call is the other object of the next, so values pass between their roots.
static bool flow_between_holders(const Model *model) {
  bool changed = false;
  FOR_EACH (Slot, target, model->slots)
    FOR_EACH (const Slot, source, model->slots)
      if (target->kind == SLOT_ROOT && target->field == source->field &&
          target->side == source->side && target->entity->holder != source->entity->holder)
        changed |= receive(target, source->data_class, source->history);
  return changed;
}

static bool mixes_classes(const Instruction *instruction) {
  if (instruction_stores_data(instruction))
    return join_classes(instruction->column->data_class, term_class(instruction->right)) ==
           DATA_CLASS_MIXED;
  return instruction_compares_data(instruction) &&
         data_class_of(instruction->left, instruction->right) == DATA_CLASS_MIXED;
}

void sorts_classify(Model *model) {
  classify_columns(model);
  for (bool changed = true; changed;) {
    changed = flow_between_holders(model);
    FOR_EACH (const Routine, routine, model->routines)
      FOR_EACH (const Instruction, instruction, routine->instructions)
        changed |= flow_forward(instruction) || flow_backward(instruction);
  }
  FOR_EACH (Routine, routine, model->routines) {
    FOR_EACH (Instruction, instruction, routine->instructions)
      if (mixes_classes(instruction))
        flow_give_up(instruction, "data that moves between, or is compared across, two fields");
    flow_update(routine);
  }
}
