// Writes the calls of a counterexample as Java. Each is made as its driver makes it
// (front/java/drivers.c), and is expected to do what the reference did in the interpreter.
#include "report/java_test.h"

#include "base/each.h"
#include "ir/floats.h"
#include "ir/object_client.h"
#include "ir/words.h"

#include <inttypes.h>
#include <math.h>

// ---- The call

static void format_signature(const MemberCall *call, Side side, GString *out) {
  g_autoptr(GString) text = g_string_new(call->receiver == RECEIVER_NEW ? "" : call->name);
  g_string_append_c(text, '(');
  for (size_t i = 0; i < call->arity; i++)
    g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", call->parameters[i].type[side]);
  java_string_format(g_string_append_c(text, ')')->str, out);
}

static void format_signatures(const MemberCall *call, GString *out) {
  g_autoptr(GString) super = g_string_new(NULL), sub = g_string_new(NULL);
  format_signature(call, SIDE_SUPER, super);
  format_signature(call, SIDE_SUB, sub);
  if (g_string_equal(super, sub))
    g_string_append(out, sub->str);
  else
    g_string_append_printf(out, "bySide(%s, %s)", super->str, sub->str);
}

// The type may be that of a box.
static void format_primitive(const MemberParameter *parameter, Value value, GString *out) {
  g_autofree char *type = g_ascii_strdown(parameter->type[SIDE_SUPER], -1);
  const char *primitive = strrchr(type, '.') ? strrchr(type, '.') + 1 : type;
  if (!strchr("il", *primitive) && parameter->value.kind != TYPE_BOOL)
    g_string_append_printf(out, "(%s) ", *primitive == 'c' ? "char" : primitive);
  scalar_format(parameter->value, value, out);
  g_string_append(out, *primitive == 'l' ? "L" : "");
}

static void format_argument(const MemberParameter *parameter, Value value, GString *out) {
  switch (parameter->kind) {
  case ARGUMENT_PRIMITIVE:
  case ARGUMENT_BOXED:
    format_primitive(parameter, value, out);
    break;
  case ARGUMENT_ELEMENT:
    g_string_append_printf(out, "element(%" PRId64 ")", value);
    break;
  case ARGUMENT_STRING: {
    g_autofree char *word = item_spelling(value);
    g_string_append_printf(out, "string(%" PRId64 ", \"%s\")", value, word);
    break;
  }
  case ARGUMENT_OBJECT:
    g_string_append_printf(out, "object(%" PRId64 ")", value);
    break;
  case ARGUMENT_COMPARATOR:
    g_string_append(out, "BY_RANK");
    break;
  case ARGUMENT_CONSUMER:
    g_string_append(out, "PRINT");
    break;
  case ARGUMENT_PREDICATE:
    g_string_append_printf(out, "new Likeness(%" PRId64 ")", value);
    break;
  case ARGUMENT_ARRAY:
  case ARGUMENT_COLLECTION:
    g_string_append(out, parameter->kind == ARGUMENT_ARRAY ? "array(" : "list(");
    for (const int64_t *first = sample_items(value), *item = first; *item != 0; item++)
      g_string_append_printf(out, "%s%" PRId64, item > first ? ", " : "", *item);
    g_string_append_c(out, ')');
    break;
  }
}

static void format_call(const Call *call, GString *out) {
  const MemberCall *member = call->operation->member;
  if (member->receiver == RECEIVER_NEW)
    g_string_append(out, "create(");
  else
    g_string_append_printf(
        out, "%s(%zu, ", member->receiver == RECEIVER_OBJECT ? "call" : "iterate", call->receiver);
  format_signatures(member, out);
  const Value *given = call->arguments;
  for (size_t i = 0; i < member->arity; i++) {
    const MemberParameter *parameter = &member->parameters[i];
    const Value value = parameter->value.kind == TYPE_VOID ? 0 : *given++;
    g_string_append(out, ", ");
    if (parameter->may_be_null && *given++)
      g_string_append(out, "(Object) null");
    else
      format_argument(parameter, value, out);
  }
  g_string_append_c(out, ')');
}

// ---- What it is expected to do

static void format_number(Type type, Value value, GString *out) {
  if (!type.is_float) {
    scalar_format(type, value, out);
    g_string_append(out, type.bits == 64 ? "L" : "");
    return;
  }
  const double number = float_value(type, value);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  if (isfinite(number))
    g_string_append_printf(out, "%sd", g_ascii_dtostr(digits, sizeof digits, number));
  else
    g_string_append(out, isnan(number) ? "0d / 0" : number < 0 ? "-1d / 0" : "1d / 0");
}

static void format_datum(const MemberCall *member, Type type, Value value, GString *out) {
  g_autoptr(GString) text = g_string_new(value == 0 ? "null" : "");
  if (value != 0 && type.is_string) {
    word_spell(value, g_string_append_c(text, '"'));
    g_string_append_c(text, '"');
  } else if (value != 0) {
    plain_value_format(type, value, text);
  }
  g_string_append(out, member->result == RESULT_MEMBERS ? ".returnsMembers(" : ".returns(");
  java_string_format(text->str, out);
  g_string_append_c(out, ')');
}

static void format_result(const Pair *pair, const Operation *operation, Value value, GString *out) {
  const MemberCall *member = operation->member;
  const Type type = operation->method[SIDE_SUPER]->result;
  if (member->result == RESULT_PRIMITIVE) {
    format_number(type, value, g_string_append(out, ".returnsValue("));
    g_string_append_c(out, ')');
  } else if (type.kind == TYPE_DATA || (member->result == RESULT_OBJECT && value == 0)) {
    format_datum(member, type, value, out);
  } else if (member->result == RESULT_OBJECT) {
    FOR_EACH_VALUE (const Couple, objects, pair->state->objects)
      if (objects->side[SIDE_SUPER] == value)
        g_string_append_printf(out, ".returnsObject(%zu)", (size_t)objects_index);
  } else {
    g_string_append(out, member->result == RESULT_NONE ? ".returns()" : ".returnsIterator()");
  }
}

static void format_expectation(const Pair *pair, const Call *call, const CallEnd *ending,
                               GString *out) {
  if (pair->output[SIDE_SUPER]->len > 0) {
    java_string_format(pair->output[SIDE_SUPER]->str, g_string_append(out, ".prints("));
    g_string_append_c(out, ')');
  }
  if (ending->status == STATUS_RETURNED) {
    format_result(pair, call->operation, ending->value, out);
    return;
  }
  java_string_format(ending->status == STATUS_THREW
                         ? program_exception(pair->problem->program, ending->value)->name
                     : ending->fault == FAULT_BOUNDS ? "ArrayIndexOutOfBoundsException"
                     : ending->fault == FAULT_NULL   ? "NullPointerException"
                                                     : fault_describe(ending->fault),
                     g_string_append(out, ".raises("));
  g_string_append_c(out, ')');
}

// ---- The run

static void add_repeated(const char *statement, size_t count, GPtrArray *statements) {
  if (count > 2)
    g_ptr_array_add(statements,
                    g_strdup_printf("for (int i = 0; i < %zu; i++) %s", count, statement));
  for (size_t i = 0; count <= 2 && i < count; i++)
    g_ptr_array_add(statements, g_strdup(statement));
}

void java_test_add_run(const SubtypeProblem *problem, const GArray *calls, bool last_faults,
                       GPtrArray *statements) {
  const ObjectClient *client = problem->interface->object_client;
  g_autoptr(GString) last = g_string_new("load(bySide("), next = g_string_new(NULL);
  java_string_format(client->classes[SIDE_SUPER], last);
  java_string_format(client->classes[SIDE_SUB], g_string_append(last, ", "));
  g_string_append(last, "));");
  size_t count = 1;
  g_autoptr(Pair) pair = pair_new(problem);
  pair->super_only = true;
  FOR_EACH_VALUE (const Call, call, calls) {
    Step step;
    pair_call(pair, call, &step);
    format_call(call, g_string_truncate(next, 0));
    if (last_faults && call_index + 1 == calls->len)
      g_string_append(next, ".withoutFault()");
    format_expectation(pair, call, &step.ending[SIDE_SUPER], next);
    if (!g_string_equal(g_string_append_c(next, ';'), last)) {
      add_repeated(last->str, count, statements);
      g_string_assign(last, next->str);
      count = 0;
    }
    count++;
  }
  add_repeated(last->str, count, statements);
}
