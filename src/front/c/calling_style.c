// The *structure* is the struct that the functions take. Its type, and the functions that make one,
// tell what the client holds. Where a parameter's role would be a guess, the function gets an
// obstacle instead, and no claim about it is proved.
#include "front/c/calling_style.h"

#include "base/each.h"
#include "front/c/usage.h"

// Each pointer that may be null doubles the ways to call a function.
enum { MAX_NULLABLE = 3 };

typedef struct StyleInference {
  Program *program;
  const GPtrArray *functions;
  const Record *structure; // NULL if the functions take none
  Client *client;
  bool moves_head; // some function can give the client another first node
} StyleInference;

// The one scalar that a record consists of, if it is no struct.
static const Field *scalar_of(const Record *record) {
  return record && record->is_scalar && record->fields->len == 1 ? record->fields->pdata[0] : NULL;
}

// S, for the types `S *` and `S **`.
static const Record *struct_behind(Type type) {
  const Record *record = scalar_of(type.record) ? scalar_of(type.record)->type.record : type.record;
  return record && !record->is_scalar && record->fields->len > 0 ? record : NULL;
}

// The first parameter that is an `S *` or an `S **`, or 0.
static size_t structure_parameter(const Function *function, const Record *structure) {
  for (size_t i = 1; structure && i <= function->parameter_count; i++)
    if (struct_behind(function->locals[i].type) == structure)
      return i;
  return 0;
}

static size_t count_takers(const GPtrArray *functions, const Record *structure) {
  size_t count = 0;
  FOR_EACH (const Function, function, functions)
    count += structure_parameter(function, structure) > 0;
  return count;
}

// A list is chosen before its nodes, and otherwise the struct that most functions take.
static const Record *find_structure(const GPtrArray *functions) {
  const Record *best = NULL;
  FOR_EACH (const Function, function, functions)
    for (size_t i = 1; i <= function->parameter_count; i++) {
      const Record *rival = struct_behind(function->locals[i].type);
      if (!rival || !best) {
        best = best ? best : rival;
        continue;
      }
      const bool holds = record_leads_to(rival, best), is_held = record_leads_to(best, rival);
      if (holds != is_held ? holds : count_takers(functions, rival) > count_takers(functions, best))
        best = rival;
    }
  return best;
}

static bool creates(const StyleInference *inference, const Function *function) {
  return inference->structure && function->result.record == inference->structure &&
         structure_parameter(function, inference->structure) == 0;
}

// ---- The holder

// The name that the functions give to the structure, preferably where they take it directly.
static const char *name_variable(const StyleInference *inference) {
  const char *name = NULL;
  FOR_EACH (const Function, function, inference->functions) {
    const size_t parameter = structure_parameter(function, inference->structure);
    if (parameter > 0 && function->locals[parameter].type.record == inference->structure)
      return function->locals[parameter].name;
    name = name || parameter == 0 ? name : function->locals[parameter].name;
  }
  return name;
}

static Holding find_holding(const StyleInference *inference) {
  if (!inference->structure)
    return HOLDING_NOTHING;
  if (record_is_recursive(inference->structure))
    return HOLDING_HEAD;
  FOR_EACH (const Function, function, inference->functions)
    if (creates(inference, function))
      return HOLDING_HANDLE;
  FOR_EACH (const Function, function, inference->functions) {
    const size_t parameter = structure_parameter(function, inference->structure);
    if (parameter > 0 && function->locals[parameter].type.record != inference->structure)
      return HOLDING_HEAD; // a pointer that starts as null, and that such a function sets
  }
  return HOLDING_STRUCT;
}

static bool name_has_one_of(const Function *function, const char *words) {
  return g_regex_match_simple(words, function->name, G_REGEX_CASELESS, 0);
}

// A function that reads the struct first, such as `create_node(list, value)`, cannot be the one.
static const Function *find_named_initializer(const StyleInference *inference, const char *words) {
  FOR_EACH (const Function, function, inference->functions) {
    const size_t parameter = structure_parameter(function, inference->structure);
    if (parameter > 0 && name_has_one_of(function, words) && function_writes_heap(function) &&
        !function_reads_first(function, parameter, inference->structure))
      return function;
  }
  return NULL;
}

// Whether it sets each field that some function reads.
static bool fills_enough(const StyleInference *inference, const Function *filler) {
  FOR_EACH (const Field, field, inference->structure->fields)
    if (!strchr(field->name, '[') && !function_stores_to(filler, field))
      FOR_EACH (const Function, function, inference->functions)
        if (function_loads(function, field))
          return false;
  return true;
}

// A caller's struct is set up by a function that fills it without reading it. A `clear` may look
// the same, so the name decides between several.
static const Function *find_initializer(const StyleInference *inference) {
  const Function *named = find_named_initializer(inference, "init");
  named = named ? named : find_named_initializer(inference, "create|setup|construct");
  if (named)
    return named;
  FOR_EACH (const Function, function, inference->functions)
    if (function->parameter_count == 1 && structure_parameter(function, inference->structure) > 0 &&
        function_only_fills(function, inference->structure) && fills_enough(inference, function))
      return function;
  return NULL;
}

// ---- One function

static bool is_destructor(const StyleInference *inference, const Function *function) {
  if (function->parameter_count != 1 || structure_parameter(function, inference->structure) == 0 ||
      function->result.kind == TYPE_ADDRESS)
    return false;
  const bool is_indirect = function->locals[1].type.record != inference->structure;
  if (inference->client->holding == HOLDING_STRUCT)
    return name_has_one_of(function, "destr|free|exit|fini|deinit|release|dispose|close|cleanup") &&
           function_frees(function);
  return !(is_indirect && inference->client->holding == HOLDING_HEAD) &&
         function_destroys(function, 1, is_indirect);
}

static const char *infer_pointer(const Function *function, const Local *parameter,
                                 Passing *passing) {
  const Record *record = parameter->type.record;
  const Field *scalar = scalar_of(record);
  if (!scalar || scalar->type.kind == TYPE_ADDRESS || scalar->type.bits == 8)
    return "a pointer to neither the structure nor one int";
  if (function_keeps_or_indexes(function, record))
    return "a pointer that may be kept, or be an array";
  *passing = function_loads_from(function, record) ? PASSING_IN_OUT : PASSING_OUT;
  return NULL;
}

static const char *infer_parameter(const StyleInference *inference, const Function *function,
                                   size_t index, Passing *passing) {
  const Local *parameter = &function->locals[index];
  *passing = PASSING_VALUE;
  if (parameter->type.kind != TYPE_ADDRESS)
    return parameter->type.kind == TYPE_VOID ? "neither an int nor a pointer to data" : NULL;
  if (!inference->structure || struct_behind(parameter->type) != inference->structure)
    return infer_pointer(function, parameter, passing);
  *passing = parameter->type.record == inference->structure ? PASSING_STRUCTURE : PASSING_HOLDER;
  return index == structure_parameter(function, inference->structure)
             ? NULL
             : "a node, or a second structure";
}

static bool returns_head(const StyleInference *inference, const Function *function) {
  const size_t parameter = structure_parameter(function, inference->structure);
  return inference->client->holding == HOLDING_HEAD &&
         function->result.record == inference->structure && parameter > 0 &&
         function->locals[parameter].type.record == inference->structure &&
         function_writes_heap(function);
}

static const char *infer_result(const StyleInference *inference, Signature *signature) {
  const Function *function = signature->function[SIDE_SUPER];
  signature->returns_structure = creates(inference, function) || returns_head(inference, function);
  signature->returns_value = !signature->returns_structure && function_returns_value(function);
  if (signature->returns_value && function->result.kind == TYPE_ADDRESS)
    return "a result that is a pointer, and not the structure";
  const size_t parameter = structure_parameter(function, inference->structure);
  // As in `insert_after(node, value)`.
  if (inference->moves_head && parameter > 0 &&
      signature->passing[parameter - 1] == PASSING_STRUCTURE &&
      signature->kind == SIGNATURE_METHOD && !signature->returns_structure &&
      record_is_recursive(inference->structure) && function_writes_heap(function))
    return "a parameter that may be any node of the list";
  return NULL;
}

static const char *infer_roles(const StyleInference *inference, Signature *signature) {
  const Function *function = signature->function[SIDE_SUPER];
  size_t outs = 0;
  for (size_t i = 1; i <= MIN(function->parameter_count, OPERATION_MAX_ARITY); i++) {
    const char *what = infer_parameter(inference, function, i, &signature->passing[i - 1]);
    if (what)
      return program_name(inference->program, "the parameter '%s', which is %s",
                          function->locals[i].name, what);
    outs += signature->passing[i - 1] >= PASSING_OUT;
  }
  if (function->parameter_count > OPERATION_MAX_ARITY || outs > MAX_NULLABLE)
    return "a function with so many parameters";
  return infer_result(inference, signature);
}

// Null is passed only where the reference looks for it. A head is null often enough by itself.
static void add_null_variants(const StyleInference *inference, Signature signature, size_t from) {
  GArray *signatures = inference->client->signatures;
  g_array_append_val(signatures, signature);
  for (size_t i = from; i < signature_arity(&signature); i++) {
    const Passing passing = signature.passing[i];
    const bool is_head = passing == PASSING_STRUCTURE && inference->client->holding == HOLDING_HEAD;
    const bool is_structure = passing == PASSING_STRUCTURE || passing == PASSING_HOLDER;
    if (passing == PASSING_VALUE || is_head ||
        (is_structure && signature.kind == SIGNATURE_CONSTRUCTOR) ||
        !function_tests_for_null(signature.function[SIDE_SUPER], i + 1))
      continue;
    Signature variant = signature;
    variant.passing[i] = PASSING_NULL;
    variant.kind = is_structure ? SIGNATURE_METHOD : variant.kind;
    add_null_variants(inference, variant, i + 1);
  }
}

static bool moves_head(const StyleInference *inference) {
  FOR_EACH (const Function, function, inference->functions) {
    const size_t parameter = structure_parameter(function, inference->structure);
    if (parameter > 0 && (function->locals[parameter].type.record != inference->structure ||
                          returns_head(inference, function)))
      return true;
  }
  return false;
}

Client *infer_client(Program *program, const GPtrArray *functions) {
  Client *client = g_new0(Client, 1);
  client->signatures = g_array_new(false, true, sizeof(Signature));
  StyleInference inference = {program, functions, find_structure(functions), client, false};
  client->holding = find_holding(&inference);
  client->variable = name_variable(&inference);
  client->type[SIDE_SUPER] = type_address_of(inference.structure);
  inference.moves_head = moves_head(&inference);
  const Function *initializer =
      client->holding == HOLDING_STRUCT ? find_initializer(&inference) : NULL;

  // A list with a header node has a function that makes an empty one, and is never null.
  bool starts_zeroed = client->holding != HOLDING_HANDLE && !initializer;
  FOR_EACH (const Function, function, functions)
    starts_zeroed &= !(creates(&inference, function) && function->parameter_count == 0);
  if (starts_zeroed)
    g_array_append_vals(client->signatures, &(Signature){.kind = SIGNATURE_CONSTRUCTOR}, 1);
  FOR_EACH (const Function, function, functions) {
    Signature signature = {.function = {[SIDE_SUPER] = function}};
    if (function == initializer || creates(&inference, function))
      signature.kind = SIGNATURE_CONSTRUCTOR;
    else if (is_destructor(&inference, function))
      signature.kind = SIGNATURE_DESTRUCTOR;
    signature.obstacle = infer_roles(&inference, &signature);
    add_null_variants(&inference, signature, 0);
  }
  return client;
}
