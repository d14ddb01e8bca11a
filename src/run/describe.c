// Puts what happened in a run into words.
#include "run/describe.h"

#include "ir/words.h"
#include "run/callbacks.h"

#include <inttypes.h>

static void format_reference(Value value, Type type, const Pairing *pairing, const GArray *objects,
                             GString *out) {
  if (type_is_node(type) || type.kind == TYPE_ADDRESS) {
    size_t number = pairing ? pairing_number(pairing, value) : NO_INDEX;
    if (number != NO_INDEX)
      g_string_append_printf(out, "#%zu", number);
    else if (!pairing)
      g_string_append(out, "a node");
    else if (pairing_is_null(pairing, value))
      g_string_append(out, "the sentinel");
    else
      g_string_append(out, pairing_partner(pairing, value) ? "a freed node" : "an unpaired node");
    return;
  }
  for (size_t i = 0; objects && i < objects->len; i++) {
    const Value *held = g_array_index(objects, Couple, i).side;
    if (held[SIDE_SUPER] == value || held[SIDE_SUB] == value) {
      g_string_append_printf(out, "o%zu", i);
      return;
    }
  }
  g_string_append(out, "an object");
}

static void format_value(Value value, Type type, const Pairing *pairing, const GArray *objects,
                         GString *out) {
  if (value == VALUE_UNSET && type_may_be_unset(type))
    g_string_append(out, "unset");
  else if (type.kind == TYPE_BOOL || type.kind == TYPE_INT)
    scalar_format(type, value, out);
  else if (value == 0)
    g_string_append(out, "null");
  else if (type.kind == TYPE_DATA)
    plain_value_format(type, value, out);
  else
    format_reference(value, type, pairing, objects, out);
}

char *describe_ending(const Program *program, const CallEnd *ending, Type result,
                      const Pairing *pairing, const GArray *objects) {
  static const char *const phrases[] = {
      [STATUS_RETURNED] = "returns",
      [STATUS_THREW] = "throws",
      [STATUS_FAULTED] = "faults",
      [STATUS_REQUIRE] = "fails a require",
      [STATUS_ENDLESS] = "runs forever",
      [STATUS_LIMIT] = "exceeds the step limit",
      [STATUS_OVERFLOW] = "overflows 64 bits",
      [STATUS_UNSUPPORTED] = "meets a construct that is not supported",
      [STATUS_RUNNING] = "is still running",
      [STATUS_CHOOSING] = "makes a free choice",
      [STATUS_BLOCKED] = "waits for a lock",
  };
  GString *text = g_string_new(phrases[ending->status]);
  if (ending->status == STATUS_THREW &&
      (program_exception(program, ending->value)->is_final ||
       program_exception(program, ending->value)->is_incomparable))
    g_string_assign(text, program_exception(program, ending->value)->name);
  else if (ending->status == STATUS_THREW)
    g_string_append_printf(text, " %s",
                           (const char *)program_exception(program, ending->value)->name);
  else if (ending->status == STATUS_FAULTED)
    g_string_append_printf(text, " (%s)", fault_describe(ending->fault));
  else if (ending->construct && ending->construct != ending->statement) // no line shows it
    g_string_append_printf(text, " (%s)", ending->construct->text);
  else if (ending->status == STATUS_RETURNED && result.kind != TYPE_VOID)
    format_value(ending->value, result, pairing, objects, g_string_append_c(text, ' '));
  return g_string_free(text, FALSE);
}

// A driver has two further results for each out-parameter: whether it was set, and its value.
static void format_out_parameters(const Function *driver, const Value *results, GString *out) {
  for (size_t i = 0; i + 1 < driver->further_result_count; i += 2) {
    const Local *parameter = &driver->further_results[i + 1];
    g_string_append_printf(out, ", %s %s", parameter->name, results[i] ? "= " : "untouched");
    if (results[i])
      plain_value_format(parameter->type, results[i + 1], out);
  }
}

// What differs may come late, so a long text is shown from shortly before there.
static void format_output(const GString *printed, const GString *other, GString *out) {
  enum { SHOWN_BYTES = 60 };
  size_t common = 0;
  while (other && common < MIN(printed->len, other->len) &&
         printed->str[common] == other->str[common])
    common++;
  const bool is_same = !other || g_string_equal(printed, other);
  const size_t start = is_same || common < SHOWN_BYTES ? 0 : common - SHOWN_BYTES / 2;
  g_autoptr(GString) part = g_string_new(NULL);
  for (size_t i = start; i < MIN(printed->len, start + SHOWN_BYTES); i++) {
    g_autofree char *escaped = g_strescape((char[]){printed->str[i], '\0'}, NULL);
    g_string_append(part, *escaped ? escaped : "\\000");
  }
  g_string_append_printf(out, ", prints %s\"%s\"%s", start > 0 ? "..." : "", part->str,
                         start + SHOWN_BYTES < printed->len ? "..." : "");
}

char *describe_side(Pair *pair, const Call *call, const Step *step, Side side) {
  const Function *method = call->operation->method[side];
  const Pairing *pairing = type_is_node(method->result) ? pair_pairing(pair, call->receiver) : NULL;
  if (pairing && pair->problem->holds_nodes &&
      pairing_number(pairing, step->ending[side].value) == NO_INDEX)
    pairing = NULL; // the client does not hold it yet
  g_autofree char *ending = describe_ending(pair->problem->program, &step->ending[side],
                                            method->result, pairing, pair->state->objects);
  GString *text = g_string_new(ending);
  if (step->ending[side].status == STATUS_RETURNED)
    format_out_parameters(method, pair->further_results[side], text);
  if (pair->output[side]->len > 0)
    format_output(pair->output[side],
                  step->ran[side_other(side)] ? pair->output[side_other(side)] : NULL, text);
  else if (step->violation == VIOLATION_OUTPUT)
    g_string_append(text, ", prints nothing");
  if (pair->destroyed[side]->len > 0)
    destructions_format(pair->destroyed[side], g_string_append(text, ", calls "));
  else if (step->violation == VIOLATION_DESTRUCTOR)
    g_string_append(text, ", calls no destructor");

  return g_string_free(text, FALSE);
}

// Such as "DList's #1.back is null".
static void format_field(Pair *pair, const Mismatch *mismatch, Side side, GString *out) {
  const Field *field;
  g_string_append_printf(out, "%s's ", pair->problem->interface->classes[side]->name);
  if (mismatch->root) {
    const Path *path = &mismatch->root->path[side];
    field = path->fields[path->length - 1];
    path_format(path, out);
  } else {
    field = mismatch->field->field[side];
    format_reference(mismatch->holders.side[side], type_reference_to(field->record), pair->pairing,
                     pair->state->objects, out);
    g_string_append_printf(out, ".%s", field->name);
  }
  Value value = mismatch->values.side[side];
  g_string_append(out, " is ");
  if (mismatch->kind == MISMATCH_FREED)
    g_string_append(out, heap_cell(pair->state->heap, value)->freed ? "freed" : "a live node");
  else
    format_value(value, field->type, pair->pairing, pair->state->objects, out);
}

static void format_kept_nodes(const Pair *pair, Couple nodes, GString *out) {
  g_string_append(out, "two nodes that were returned together no longer correspond:");
  for (size_t side = 0; side < SIDE_COUNT; side++) {
    size_t number = pairing_number(pair->pairing, nodes.side[side]);
    g_string_append_printf(out, "%s %s's ", side == SIDE_SUB ? " and" : "",
                           pair->problem->interface->classes[side]->name);
    if (number == NO_INDEX)
      g_string_append(out, "has left the structure");
    else
      g_string_append_printf(out, "is #%zu", number);
  }
}

static void format_wrong_state(Pair *pair, const Step *step, GString *out) {
  if (step->violation == VIOLATION_LEAK) {
    g_string_append_printf(
        out, "%s has lost an allocated %s: nothing points to it, and it was not freed",
        pair->problem->interface->classes[SIDE_SUB]->name, pair->state->leaks.in_sub->name);
    return;
  }
  pair_pairing(pair, step->object);
  if (pair->state->objects->len > 1)
    g_string_append_printf(out, "in o%zu ", step->object);
  if (step->violation == VIOLATION_FIELDS) {
    format_field(pair, &step->mismatch, SIDE_SUPER, out);
    format_field(pair, &step->mismatch, SIDE_SUB, g_string_append(out, ", but "));
  } else if (step->violation == VIOLATION_KEPT_NODE) {
    format_kept_nodes(pair, step->kept, out);
  } else if (step->violation == VIOLATION_RELATION) {
    g_string_append_printf(out, "the relation %s does not hold", step->relation->text);
  } else if (step->violation == VIOLATION_INVARIANT) {
    g_string_append_printf(out, "the invariant %s does not hold", step->invariant->text);
  } else {
    g_string_append(out, "it is no longer true that ");
    fact_format(step->fact, out);
    g_string_append_printf(out, ", which is proved of %s",
                           pair->problem->interface->classes[SIDE_SUPER]->name);
  }
}

char *describe_step(Pair *pair, const Call *call, const Step *step,
                    char *const outcomes[SIDE_COUNT]) {
  const Record *const *classes = pair->problem->interface->classes;
  g_autoptr(GString) name = g_string_new(NULL);
  call_format(pair->problem, call, name);
  GString *text = g_string_new(NULL);
  bool is_about_state = step->violation >= VIOLATION_FIELDS;
  g_string_printf(text, "%s %s, ", is_about_state ? "after" : "in", name->str);
  if (is_about_state) {
    format_wrong_state(pair, step, text);
  } else if (!step->ran[SIDE_SUPER] && !step->ran[SIDE_SUB]) {
    g_string_printf(text, "the call %s cannot be made here: %s", name->str,
                    pair->state->phase == PHASE_DETACHED
                        ? "the %field lines do not say what state a new method leaves"
                        : "it names a node or an object that the client does not have");
  } else {
    const Side first =
        outcomes[SIDE_SUB] ? interface_first_side(pair->problem->interface) : SIDE_SUPER;
    for (Side side = first; side <= SIDE_SUB; side++)
      if (outcomes[side])
        g_string_append_printf(text, "%s%s %s", side > first && outcomes[first] ? ", but " : "",
                               classes[side]->name, outcomes[side]);
    if (step->violation != VIOLATION_NONE && step->ran[SIDE_SUPER] && !step->ran[SIDE_SUB])
      g_string_append(text, " on the state that a new method left");
  }
  return g_string_free(text, FALSE);
}
