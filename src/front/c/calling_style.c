// The *structure* is the struct that the functions take. Its type, and the functions that make one,
// tell what the client holds. Where a parameter's role would be a guess, the function gets an
// obstacle instead, and no claim about it is proved. The user can settle each guess (roles.h).
#include "front/c/calling_style.h"

#include "base/each.h"
#include "front/c/usage.h"
#include "front/c/value_roles.h"

// Each pointer that may be null doubles the ways to call a function.
enum { MAX_NULLABLE = 3 };

typedef struct StyleInference {
  CUnit *unit;
  const GPtrArray *functions;
  const Record *structure; // NULL if the functions take none
  Client *client;
  bool moves_head;  // some function can give the client another first node
  bool gives_nodes; // some function returns a node that is not the head
} StyleInference;

static bool plays(const StyleInference *inference, RoleBearer bearer, Role role, bool guess) {
  return roles_decide(inference->unit->roles, bearer, role, guess);
}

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
static const Record *find_structure(const Roles *roles, const GPtrArray *functions) {
  const Record *best = NULL;
  FOR_EACH (const Function, function, functions)
    for (size_t i = 1; i <= function->parameter_count; i++) {
      const Record *rival = struct_behind(function->locals[i].type);
      if (rival && roles_peek(roles, of_struct(rival), ROLE_HANDLE) != ROLE_NONE)
        return rival;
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
  bool is_created = false, is_set = false; // the latter: a pointer to it, through its address
  FOR_EACH (const Function, function, inference->functions) {
    const size_t parameter = structure_parameter(function, inference->structure);
    is_created |= creates(inference, function);
    is_set |= parameter > 0 && function->locals[parameter].type.record != inference->structure;
  }
  const RoleBearer bearer = of_struct(inference->structure);
  if (plays(inference, bearer, ROLE_HEAD, record_is_recursive(inference->structure)))
    return HOLDING_HEAD;
  if (is_created && plays(inference, bearer, ROLE_HANDLE, true))
    return HOLDING_HANDLE;
  if (!is_created && !is_set && plays(inference, bearer, ROLE_STRUCT, true))
    return HOLDING_STRUCT;
  return HOLDING_HEAD;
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
// the same, so the name decides between several. Nothing is guessed if the user has named one.
static const Function *find_initializer(const StyleInference *inference) {
  FOR_EACH (const Function, function, inference->functions)
    if (!creates(inference, function) && roles_peek(inference->unit->roles, of_function(function),
                                                    ROLE_CONSTRUCTOR) == ROLE_CONSTRUCTOR)
      return NULL;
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

// ---- What a function does with the structure

// Whether the user has said that it takes a node where it seems to take the structure.
static bool takes_given_node(const StyleInference *inference, const Function *function) {
  const size_t parameter = structure_parameter(function, inference->structure);
  return parameter > 0 && roles_peek(inference->unit->roles, of_parameter(function, parameter),
                                     ROLE_NODE) == ROLE_NODE;
}

// Whether it takes no node and no second structure, and returns neither.
static bool concerns_one_structure(const StyleInference *inference, const Function *function) {
  const size_t first = structure_parameter(function, inference->structure);
  for (size_t i = 1; i <= function->parameter_count; i++)
    if (i != first && struct_behind(function->locals[i].type))
      return false;
  return (first > 0 || !inference->structure) && !struct_behind(function->result) &&
         !takes_given_node(inference, function);
}

// `queue_free` and `free_queue` end the life of a struct. But `free_nodes` does not, if it leaves
// each member set anew.
static bool is_named_like_a_destructor(const StyleInference *inference, const Function *function) {
  if (name_has_one_of(function, "destr|deinit|dispose|cleanup|(free|exit|fini|release|close)$"))
    return true;
  g_autofree char *structure = g_regex_escape_string(inference->structure->name, -1);
  g_autofree char *whole =
      g_strdup_printf("(free|release|close)_?(%s|list|queue|stack|tree)$", structure);
  return name_has_one_of(function, "free|exit|fini|release|close") &&
         (name_has_one_of(function, whole) || !fills_enough(inference, function));
}

static bool looks_like_destructor(const StyleInference *inference, const Function *function) {
  const bool takes_callback =
      function->parameter_count == 2 && function->locals[2].type.is_function;
  if ((function->parameter_count != 1 && !takes_callback) ||
      structure_parameter(function, inference->structure) != 1 ||
      function->result.kind == TYPE_ADDRESS)
    return false;
  const bool is_indirect = function->locals[1].type.record != inference->structure;
  if (inference->client->holding == HOLDING_STRUCT)
    return function_only_frees(function) ||
           (is_named_like_a_destructor(inference, function) && function_frees(function));
  return !(is_indirect && inference->client->holding == HOLDING_HEAD) &&
         function_destroys(function, 1, is_indirect);
}

static bool is_destructor(const StyleInference *inference, const Function *function) {
  return concerns_one_structure(inference, function) &&
         plays(inference, of_function(function), ROLE_DESTRUCTOR,
               looks_like_destructor(inference, function));
}

// Whether it sets up what the client has declared. `guessed` may be NULL.
static bool is_initializer(const StyleInference *inference, const Function *function,
                           const Function *guessed) {
  return (function == guessed || (inference->client->holding != HOLDING_HANDLE &&
                                  concerns_one_structure(inference, function))) &&
         plays(inference, of_function(function), ROLE_CONSTRUCTOR, function == guessed);
}

// Whether it takes a structure, and makes another.
static bool returns_new(const StyleInference *inference, const Function *function) {
  if (function->result.record != inference->structure ||
      structure_parameter(function, inference->structure) == 0 ||
      takes_given_node(inference, function))
    return false;
  return plays(
      inference, of_result(function), ROLE_NEW,
      function_allocates(function, inference->structure) &&
          (!record_is_recursive(inference->structure) ||
           name_has_one_of(function, "copy|clone|dup(licate)?(_?list)?$|union|intersect")));
}

static bool returns_head(const StyleInference *inference, const Function *function) {
  const size_t parameter = structure_parameter(function, inference->structure);
  return inference->client->holding == HOLDING_HEAD &&
         function->result.record == inference->structure && parameter > 0 &&
         function->locals[parameter].type.record == inference->structure &&
         !takes_given_node(inference, function) &&
         plays(inference, of_result(function), ROLE_ASSIGNED,
               function_writes_heap(function) && !returns_new(inference, function));
}

// ---- Nodes, and a second structure

static bool is_named(const Local *parameter, const char *words) {
  return parameter->name && g_regex_match_simple(words, parameter->name, G_REGEX_CASELESS, 0);
}

static bool is_named_like_a_node(const Local *parameter) {
  return !is_named(parameter, "head|list|first|root|start|[12]$") &&
         is_named(parameter, "node|link|pos|sibling|prev|after|before|elem|item|entry|cur|target|"
                             "del|victim|^at$|^n$");
}

// Whether the type can be that of the nodes. The first such type is the only one.
static bool plays_node(const StyleInference *inference, Type type) {
  Type *known = &inference->client->node[SIDE_SUPER];
  if (type.kind != TYPE_ADDRESS || !type.record || !record_has_links(type.record) ||
      (type.record == inference->structure && inference->client->holding != HOLDING_HEAD))
    return false;
  if (known->kind == TYPE_VOID)
    *known = type;
  return type_equal(*known, type);
}

// The client passes a node that is in the structure. A function that links it in, or frees it
// without the structure at hand, expects one that is not.
static const char *infer_node(const StyleInference *inference, const Function *function,
                              size_t index, Passing *passing) {
  const bool is_alone = inference->structure && inference->client->holding != HOLDING_HEAD &&
                        structure_parameter(function, inference->structure) == 0;
  *passing = PASSING_NODE;
  if (creates(inference, function) || function_adopts(function, index) ||
      (is_alone && function_destroys(function, index, false)))
    return "a node that the client owns";
  return plays_node(inference, function->locals[index].type) ? NULL : "a second kind of node";
}

// With a bare head, a list and a node have one type. Whether this first one is a node, as in
// `insert_after(node, value)` or `value_of(node)`.
static bool takes_node_for_head(const StyleInference *inference, const Function *function,
                                size_t index) {
  if (!record_is_recursive(inference->structure) ||
      function->locals[index].type.record != inference->structure)
    return false;
  const bool looks_so = function_writes_heap(function) && !returns_new(inference, function)
                            ? inference->moves_head
                            : inference->gives_nodes &&
                                  is_named_like_a_node(&function->locals[index]) &&
                                  !function_tests_for_null(function, index);
  return plays(inference, of_parameter(function, index), ROLE_NODE,
               looks_so && !returns_head(inference, function) &&
                   !is_destructor(inference, function));
}

// A later parameter with the type of the structure.
static const char *infer_second(const StyleInference *inference, const Function *function,
                                size_t index, Passing *passing) {
  const Local *parameter = &function->locals[index];
  *passing = parameter->type.record == inference->structure ? PASSING_OTHER : PASSING_OTHER_HOLDER;
  if (*passing == PASSING_OTHER_HOLDER || !record_is_recursive(inference->structure))
    return NULL;
  const RoleBearer bearer = of_parameter(function, index);
  if (plays(inference, bearer, ROLE_NODE, is_named_like_a_node(parameter)))
    return infer_node(inference, function, index, passing);
  return plays(inference, bearer, ROLE_STRUCTURE, false) ||
                 is_named(parameter, "head|list|other|second|src|source|2$") ||
                 name_has_one_of(function, "concat|merge|join|splice|equal|compare|same|zip")
             ? NULL
             : "a node, or a second structure (--role can say which)";
}

static const Function *find_plain_constructor(const StyleInference *inference) {
  FOR_EACH (const Function, function, inference->functions)
    if (creates(inference, function) && function->parameter_count == 0)
      return function;
  return NULL;
}

// A list that is passed by its head cannot tell the client that its nodes have moved, and they do
// move if the function writes without making any. One structure is passed twice only where the
// reference looks for that, or changes nothing.
static const char *infer_fate_of_other(const StyleInference *inference, Signature *signature,
                                       size_t index) {
  const Function *function = signature->function[SIDE_SUPER];
  const bool is_head = inference->client->holding == HOLDING_HEAD;
  const bool writes = function_writes_heap(function);
  if (signature->passing[index - 1] == PASSING_OTHER)
    signature->consumes_other = plays(inference, of_parameter(function, index), ROLE_CONSUMED,
                                      is_head ? writes && !function_allocates(function, NULL)
                                              : function_may_destroy(function, index));
  signature->may_alias =
      !signature->consumes_other &&
      plays(inference, of_parameter(function, index), ROLE_ALIASED,
            !writes || (!is_head && function_compares_with_its_like(function, index)));
  if (!signature->consumes_other)
    return NULL;
  signature->renew[SIDE_SUPER] = find_plain_constructor(inference);
  return is_head || signature->renew[SIDE_SUPER] ? NULL : "a second structure that is freed";
}

// ---- Roles

static const char *infer_pointer(const StyleInference *inference, const Function *function,
                                 size_t index, Passing *passing) {
  const Record *record = function->locals[index].type.record;
  const Field *scalar = scalar_of(record);
  if (!scalar || scalar->type.kind == TYPE_ADDRESS || scalar->type.is_function)
    return "a pointer to neither the structure nor one int";
  const RoleBearer bearer = of_parameter(function, index);
  const bool is_plain = !function_keeps_or_indexes(function, record);
  if (plays(inference, bearer, ROLE_IN_OUT, is_plain && function_loads_from(function, record)))
    *passing = PASSING_IN_OUT;
  else if (plays(inference, bearer, ROLE_OUT, is_plain))
    *passing = PASSING_OUT;
  else
    return "a pointer that may be kept, or be an array";
  return NULL;
}

static const char *infer_parameter(const StyleInference *inference, const Function *function,
                                   size_t index, Passing *passing) {
  const Local *parameter = &function->locals[index];
  *passing = PASSING_VALUE;
  if (parameter->type.kind != TYPE_ADDRESS)
    return parameter->type.kind == TYPE_VOID ? "neither an int nor a pointer to data" : NULL;
  if (!inference->structure || struct_behind(parameter->type) != inference->structure)
    return parameter->type.record && record_has_links(parameter->type.record)
               ? infer_node(inference, function, index, passing)
               : infer_pointer(inference, function, index, passing);
  const size_t first = structure_parameter(function, inference->structure);
  if (index != first)
    return infer_second(inference, function, index, passing);
  if (takes_node_for_head(inference, function, index))
    return infer_node(inference, function, index, passing);
  *passing = parameter->type.record == inference->structure ? PASSING_STRUCTURE : PASSING_HOLDER;
  return NULL;
}

static Returning classify_result(const StyleInference *inference, const Function *function) {
  if (creates(inference, function) || returns_head(inference, function))
    return RETURNING_STRUCTURE;
  if (plays(inference, of_result(function), ROLE_IGNORED, !function_returns_value(function)))
    return RETURNING_NOTHING;
  if (returns_string(inference->unit, function))
    return RETURNING_STRING;
  if (function->result.kind != TYPE_ADDRESS || !function->result.record)
    return RETURNING_VALUE;
  if (returns_new(inference, function))
    return RETURNING_NEW;
  if (function->result.record == inference->structure && !record_is_recursive(inference->structure))
    return RETURNING_SAME;
  return record_has_links(function->result.record) ? RETURNING_NODE : RETURNING_VALUE;
}

static const char *infer_result(const StyleInference *inference, Signature *signature) {
  const Function *function = signature->function[SIDE_SUPER];
  const Returning returning = signature->returning = classify_result(inference, function);
  signature->frees_result =
      returning == RETURNING_STRING &&
      plays(inference, of_result(function), ROLE_OWNED,
            returns_owned_string(inference->unit, inference->functions, function));
  if (returning == RETURNING_NODE && !plays_node(inference, function->result))
    return "a result that is a second kind of node";
  if (returning == RETURNING_NEW && inference->client->holding == HOLDING_STRUCT)
    return "a result that is a new structure";
  if (returning == RETURNING_VALUE &&
      (function->result.kind == TYPE_ADDRESS || function->result.is_function))
    return "a result that is a pointer to neither the structure nor a node";
  return NULL;
}

static const char *infer_roles(const StyleInference *inference, Signature *signature) {
  const Function *function = signature->function[SIDE_SUPER];
  size_t outs = 0, others = 0;
  for (size_t i = 1; i <= MIN(function->parameter_count, OPERATION_MAX_ARITY); i++) {
    const char *what = is_value_parameter(inference->unit, function, i)
                           ? infer_value_parameter(inference->unit, inference->functions,
                                                   inference->client, signature, i)
                           : infer_parameter(inference, function, i, &signature->passing[i - 1]);
    if (what)
      return program_name(inference->unit->program, "the parameter '%s', which is %s",
                          function->locals[i].name, what);
    outs += signature->passing[i - 1] >= PASSING_OUT || signature->passing[i - 1] == PASSING_BUFFER;
    if (passing_is_other(signature->passing[i - 1]) &&
        (what = others++ ? "a third structure" : infer_fate_of_other(inference, signature, i)))
      return what;
  }
  if (function->parameter_count > OPERATION_MAX_ARITY || outs > MAX_NULLABLE)
    return "a function with so many parameters";
  return infer_result(inference, signature);
}

// A list with a header node has a function that makes an empty one, and is never null.
static bool has_header_node(const StyleInference *inference) {
  const Function *constructor = find_plain_constructor(inference);
  return constructor && function_allocates(constructor, inference->structure);
}

// Null is passed only where the reference looks for it, or as a context that it only hands on. A
// head is mostly null often enough by itself, and one that is assigned the result would be lost.
static bool may_be_null(const StyleInference *inference, const Signature *signature, size_t index) {
  const Function *function = signature->function[SIDE_SUPER];
  const Passing passing = signature->passing[index];
  const RoleBearer bearer = of_parameter(function, index + 1);
  if (passing_is_callback(passing))
    return plays(inference, bearer, ROLE_NULLABLE, signature->details[index].may_be_null);
  if (passing == PASSING_VALUE && function->locals[1 + index].type.kind != TYPE_DATA)
    return false;
  const bool is_head = (passing == PASSING_STRUCTURE || passing == PASSING_OTHER) &&
                       inference->client->holding == HOLDING_HEAD &&
                       (!has_header_node(inference) || signature->returning == RETURNING_STRUCTURE);
  return !is_head && plays(inference, bearer, ROLE_NULLABLE,
                           is_context_parameter(inference->unit, signature, index + 1) ||
                               function_allows_null(function, index + 1));
}

static void add_null_variants(const StyleInference *inference, Signature signature, size_t from) {
  GArray *signatures = inference->client->signatures;
  g_array_append_val(signatures, signature);
  for (size_t i = from; i < signature_arity(&signature); i++) {
    const Passing passing = signature.passing[i];
    const bool is_structure = passing == PASSING_STRUCTURE || passing == PASSING_HOLDER;
    if ((is_structure && signature.kind == SIGNATURE_CONSTRUCTOR) ||
        !may_be_null(inference, &signature, i))
      continue;
    Signature variant = signature;
    variant.passing[i] = PASSING_NULL;
    variant.kind = is_structure ? SIGNATURE_METHOD : variant.kind;
    variant.clears_handle &= !is_structure;
    variant.consumes_other &= !is_structure && !passing_is_other(passing);
    add_null_variants(inference, variant, i + 1);
  }
}

// `destroy(&list)` may promise to set the handle to null, and to accept one that is.
static void add_signatures(const StyleInference *inference, Signature signature) {
  const Function *function = signature.function[SIDE_SUPER];
  const bool destroys_by_address = signature.kind == SIGNATURE_DESTRUCTOR &&
                                   signature.passing[0] == PASSING_HOLDER &&
                                   inference->client->holding == HOLDING_HANDLE;
  signature.clears_handle = destroys_by_address && function_clears(function, 1);
  add_null_variants(inference, signature, 0);
  if (!destroys_by_address || !function_allows_null_behind(function, 1))
    return;
  signature.kind = SIGNATURE_METHOD;
  signature.passing[0] = PASSING_NULL_HOLDER;
  signature.clears_handle = false;
  add_null_variants(inference, signature, 1);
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

Client *infer_client(CUnit *unit, const GPtrArray *functions) {
  Client *client = g_new0(Client, 1);
  client->signatures = g_array_new(false, true, sizeof(Signature));
  client->callbacks = g_ptr_array_new_with_free_func(g_free);
  StyleInference inference = {unit,   functions, find_structure(unit->roles, functions),
                              client, false,     false};
  client->holding = find_holding(&inference);
  client->variable = name_variable(&inference);
  client->type[SIDE_SUPER] = type_address_of(inference.structure);
  inference.moves_head = moves_head(&inference);
  FOR_EACH (const Function, function, functions)
    inference.gives_nodes |= classify_result(&inference, function) == RETURNING_NODE;
  const Function *initializer =
      client->holding == HOLDING_STRUCT ? find_initializer(&inference) : NULL;
  bool is_initialized = false;
  FOR_EACH (const Function, function, functions)
    is_initialized |= is_initializer(&inference, function, initializer);

  const bool starts_zeroed = client->holding != HOLDING_HANDLE && !is_initialized;
  if (starts_zeroed && !find_plain_constructor(&inference))
    g_array_append_vals(client->signatures, &(Signature){.kind = SIGNATURE_CONSTRUCTOR}, 1);
  FOR_EACH (const Function, function, functions) {
    Signature signature = {.function = {[SIDE_SUPER] = function}};
    if (is_initializer(&inference, function, initializer) || creates(&inference, function))
      signature.kind = SIGNATURE_CONSTRUCTOR;
    else if (is_destructor(&inference, function))
      signature.kind = SIGNATURE_DESTRUCTOR;
    signature.obstacle = infer_roles(&inference, &signature);
    if (signature.obstacle)
      signature = (Signature){signature.kind,
                              {function},
                              .obstacle = signature.obstacle,
                              .returning = creates(&inference, function) ? RETURNING_STRUCTURE
                                                                         : RETURNING_NOTHING};
    add_signatures(&inference, signature);
  }
  return client;
}
