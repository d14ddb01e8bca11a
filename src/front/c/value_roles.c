// Types say little here, so names and the reference's own use decide. These answers only choose the
// interface, which the report states. No proof rests on them.
#include "front/c/value_roles.h"

#include "base/each.h"
#include "front/c/usage.h"
#include "ir/call_graph.h"
#include "ir/value_graph.h"

static CXType parameter_type(CUnit *unit, const Function *function, size_t parameter) {
  return clang_getCursorType(
      clang_Cursor_getArgument(unit_function_definition(unit, function), (unsigned)parameter - 1));
}

static bool has_word(const char *text, const char *words) {
  return text && g_regex_match_simple(words, text, G_REGEX_CASELESS, 0);
}

// ---- What becomes of a value

typedef struct ValueFate {
  bool is_kept; // in memory
  bool is_freed;
  bool is_tested;   // for null
  bool is_written;  // through it
  bool is_sequence; // it is used for more than its first element
} ValueFate;

static bool is_among(GHashTable *holders, const Function *function, Operand operand) {
  return g_hash_table_contains(holders, holder_of(function, operand));
}

static void note_fate(ValueFate *fate, GHashTable *holders, const Function *function,
                      const Statement *at) {
  const bool is_base = is_among(holders, function, at->left);
  fate->is_kept |= at->kind == STATEMENT_STORE && is_among(holders, function, at->right);
  fate->is_freed |= at->kind == STATEMENT_FREE && is_base;
  fate->is_tested |=
      at->kind == STATEMENT_BRANCH && !function->is_dispatcher &&
      (is_base ? operand_is_constant(at->right, 0)
               : is_among(holders, function, at->right) && operand_is_constant(at->left, 0));
  fate->is_written |= at->kind == STATEMENT_STORE && is_base;
  fate->is_sequence |= is_base && (operand_exists(at->index) || at->kind == STATEMENT_OUTPUT);
  for (size_t i = 0; at->kind != STATEMENT_CALL && i < at->argument_count; i++)
    if (is_among(holders, function, at->arguments[i])) {
      fate->is_sequence = true;
      fate->is_written |= i == 0 && statement_writes_first_argument(at);
    }
}

// A pointer into a string counts as that string.
static bool follow_arithmetic(const GPtrArray *functions, GHashTable *holders) {
  bool has_grown = false;
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (at->kind == STATEMENT_ADDRESS && is_among(holders, function, at->left))
        has_grown |= g_hash_table_add(holders, &function->locals[at->target]);
  return has_grown;
}

// In the functions that `entries` can come to.
static ValueFate find_fate(const GPtrArray *entries, const Local *start) {
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  g_ptr_array_extend(functions, (GPtrArray *)entries, NULL, NULL);
  call_graph_close(NULL, functions);
  g_autoptr(ValueGraph) graph = value_graph_new(functions);
  g_autoptr(GHashTable) holders = value_graph_reach(graph, start);
  while (follow_arithmetic(functions, holders))
    value_graph_spread(graph, holders);
  ValueFate fate = {0};
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      note_fate(&fate, holders, function, at);
  return fate;
}

static ValueFate fate_in_call(const Function *function, size_t parameter) {
  g_autoptr(GPtrArray) functions = call_graph_from(function);
  return find_fate(functions, &function->locals[parameter]);
}

// ---- Strings

static bool is_string_type(CXType type) {
  type = ctype_plain(type);
  if (type.kind != CXType_Pointer && !ctype_is_array(type))
    return false;
  return ctype_pointee(type).kind == CXType_Char_S || ctype_pointee(type).kind == CXType_Char_U;
}

static bool points_to_constant(CXType type) {
  type = clang_getCanonicalType(type);
  return clang_isConstQualifiedType(ctype_is_array(type) ? type : clang_getPointeeType(type));
}

bool returns_string(CUnit *unit, const Function *function) {
  return is_string_type(clang_getCursorResultType(unit_function_definition(unit, function)));
}

static bool allocates_characters(const Statement *at, G_GNUC_UNUSED const void *context) {
  return at->kind == STATEMENT_NEW && at->storage == STORAGE_MALLOC && at->record->size == 1;
}

// A new string that it does not keep is the caller's. So is an old one, if the structure owns its
// strings and the function frees something, as `pop` does.
bool returns_owned_string(CUnit *unit, const GPtrArray *operations, const Function *function) {
  if (points_to_constant(clang_getCursorResultType(unit_function_definition(unit, function))))
    return false;
  g_autoptr(GPtrArray) functions = call_graph_from(function);
  g_autoptr(ValueGraph) graph = value_graph_new(functions);
  FOR_EACH (const Function, called, functions)
    FOR_EACH_STATEMENT (const Statement, at, called) {
      if (!allocates_characters(at, NULL))
        continue;
      g_autoptr(GHashTable) holders = value_graph_reach(graph, &called->locals[at->target]);
      if (g_hash_table_contains(holders, function))
        return !find_fate(functions, &called->locals[at->target]).is_kept;
    }
  bool owns = false;
  FOR_EACH (const Function, operation, operations) {
    owns |= call_graph_find(operation, allocates_characters, NULL) != NULL;
    for (size_t i = 1; i <= operation->parameter_count; i++)
      owns |= is_string_type(parameter_type(unit, operation, i)) &&
              find_fate(operations, &operation->locals[i]).is_freed;
  }
  return owns && function_frees(function);
}

static bool is_size(CUnit *unit, const Function *function, size_t parameter) {
  return parameter >= 1 && parameter <= function->parameter_count &&
         function->locals[parameter].type.kind == TYPE_INT &&
         roles_decide(unit->roles, of_parameter(function, parameter), ROLE_SIZE,
                      has_word(function->locals[parameter].name,
                               "size|len|^n$|sz|cap|max|count|room|bytes|limit"));
}

static const char *infer_string(CUnit *unit, const GPtrArray *operations, Signature *signature,
                                size_t parameter) {
  const Function *function = signature->function[SIDE_SUPER];
  ArgumentDetail *detail = &signature->details[parameter - 1];
  const ValueFate here = fate_in_call(function, parameter);
  const RoleBearer bearer = of_parameter(function, parameter);
  if (roles_decide(unit->roles, bearer, ROLE_BUFFER, here.is_written && !here.is_kept)) {
    signature->passing[parameter - 1] = PASSING_BUFFER;
    detail->partner = is_size(unit, function, parameter + 1)   ? parameter + 1
                      : is_size(unit, function, parameter - 1) ? parameter - 1
                                                               : 0;
    return NULL;
  }
  signature->passing[parameter - 1] = PASSING_STRING;
  const bool is_freed =
      here.is_freed ||
      (here.is_kept && find_fate(operations, &function->locals[parameter]).is_freed);
  if (roles_decide(unit->roles, bearer, ROLE_GIVEN, is_freed))
    detail->storage = STORAGE_MALLOC;
  else if (roles_decide(unit->roles, bearer, ROLE_KEPT, here.is_kept))
    detail->storage = STORAGE_STATIC;
  else if (roles_decide(unit->roles, bearer, ROLE_LENT, true))
    detail->storage = STORAGE_STACK;
  return NULL;
}

// ---- Callbacks

static bool read_prototype(CUnit *unit, CXType type, Callback *callback) {
  type = ctype_plain(type);
  type = ctype_is_function(type) ? type : ctype_pointee(type);
  const int arity = clang_getNumArgTypes(type);
  if (arity < 1 || arity > CALLBACK_MAX_ARITY || clang_isFunctionTypeVariadic(type))
    return false;
  callback->arity = (size_t)arity;
  callback->result = unit_type(unit, clang_getResultType(type));
  for (unsigned i = 0; i < callback->arity; i++) {
    const Type declared = unit_type(unit, clang_getArgType(type, i));
    if (is_string_type(clang_getArgType(type, i)))
      callback->parameters[i] = type_address_of(NULL);
    else if (declared.kind == TYPE_ADDRESS && !declared.record)
      callback->parameters[i] = CLIENT_ITEM;
    else if (type_is_number(declared))
      callback->parameters[i] = declared;
    else
      return false;
  }
  return type_is_number(callback->result) ||
         ctype_plain(clang_getResultType(type)).kind == CXType_Void;
}

static bool takes(const Callback *callback, size_t count) {
  const Type first = callback->parameters[0];
  return first.kind != TYPE_ADDRESS && (count == 1 || type_alike(first, callback->parameters[1])) &&
         (callback->arity == count ||
          (callback->arity == count + 1 && callback->parameters[count].kind == TYPE_DATA));
}

// `names` has those of the parameter and of its type.
static bool find_kind(Roles *roles, const Function *function, size_t parameter, const char *names,
                      Callback *callback) {
  const RoleBearer bearer = of_parameter(function, parameter);
  if (callback->result.kind == TYPE_VOID) {
    const bool destroys =
        callback->arity == 1 && callback->parameters[0].kind == TYPE_DATA &&
        roles_decide(roles, bearer, ROLE_RELEASER,
                     has_word(names, "free|destr|dtor|del|release|dispose|clean|drop|unref") ||
                         (!has_word(names, "visit|print|show") && function_frees(function)));
    callback->kind = destroys ? CALLBACK_DESTRUCTOR : CALLBACK_VISITOR;
    return destroys || roles_decide(roles, bearer, ROLE_VISITOR, true);
  }
  if (takes(callback, 2) && roles_decide(roles, bearer, ROLE_EQUALITY,
                                         has_word(names, "equal|(\\b|_)eq(\\b|_|f)|match|same"))) {
    callback->kind = CALLBACK_EQUALITY;
    return true;
  }
  if (takes(callback, 2) &&
      roles_decide(roles, bearer, ROLE_COMPARATOR, has_word(names, "cmp|comp|order"))) {
    callback->kind = CALLBACK_COMPARATOR;
    return callback->result.bits >= 32 && !callback->result.is_unsigned;
  }
  if (roles_decide(roles, bearer, ROLE_VISITOR,
                   has_word(function->name, "each|iterat|walk|visit|travers|apply") ||
                       has_word(names, "visit"))) {
    callback->kind = CALLBACK_VISITOR;
    return callback->parameters[0].kind != TYPE_ADDRESS &&
           !fate_in_call(function, parameter).is_kept;
  }
  callback->kind = CALLBACK_PREDICATE;
  return takes(callback, 1) &&
         roles_decide(
             roles, bearer, ROLE_PREDICATE,
             has_word(names,
                      "pred|test|cond|filter|keep|check|accept|select|should|match|\\bis_") ||
                 has_word(function->name, "if$|filter|any|all|count|find|while|where"));
}

static size_t find_context(Roles *roles, const Function *function) {
  for (size_t i = 1; i <= function->parameter_count; i++)
    if (function->locals[i].type.kind == TYPE_DATA &&
        roles_decide(roles, of_parameter(function, i), ROLE_CONTEXT, false))
      return i;
  size_t last = 0;
  for (size_t i = 1; i <= function->parameter_count; i++) {
    if (function->locals[i].type.kind != TYPE_DATA || fate_in_call(function, i).is_kept ||
        !roles_decide(roles, of_parameter(function, i), ROLE_CONTEXT, true))
      continue;
    if (has_word(function->locals[i].name, "ctx|context|user|arg|closure|aux|priv|cookie|extra"))
      return i;
    last = i;
  }
  return last;
}

static bool have_one_form(const Callback *a, const Callback *b) {
  bool alike = a->kind == b->kind && a->arity == b->arity && type_alike(a->result, b->result);
  for (size_t i = 0; alike && i < a->arity; i++)
    alike = type_alike(a->parameters[i], b->parameters[i]);
  return alike;
}

// Comparisons that have one form behave alike. What is observed needs a name of its own.
static const Callback *add_callback(Program *program, Client *client, Callback callback) {
  const char *name = callback.name;
  for (guint i = 0, number = 1; i < client->callbacks->len;) {
    const Callback *known = client->callbacks->pdata[i++];
    if (!g_str_equal(known->name, callback.name))
      continue;
    if (have_one_form(known, &callback) && !known->is_kept && !callback.is_kept)
      return known;
    callback.name = program_name(program, "%s%u", name, ++number);
    i = 0;
  }
  // The files' own functions count up from 1. A proof keeps states apart by the sign of such a
  // number.
  callback.address = -1 - (int64_t)client->callbacks->len;
  Callback *added = g_new(Callback, 1);
  *added = callback;
  g_ptr_array_add(client->callbacks, added);
  return added;
}

static bool has_earlier(const Signature *signature, size_t parameter, CallbackKind kind) {
  for (size_t i = 0; i + 1 < parameter; i++)
    if (signature->details[i].callback && signature->details[i].callback->kind == kind)
      return true;
  return false;
}

static const char *infer_callback(CUnit *unit, const GPtrArray *operations, Client *client,
                                  Signature *signature, size_t parameter) {
  const Function *function = signature->function[SIDE_SUPER];
  const CXType type = parameter_type(unit, function, parameter);
  const char *name = function->locals[parameter].name;
  g_autofree char *names = g_strconcat(name, " ", unit_spell_type(unit, type), NULL);
  Callback callback = {.name = *name ? name : "callback",
                       .is_kept = fate_in_call(function, parameter).is_kept};
  if (g_str_equal(callback.name, "free")) // which stands for the library's
    callback.name = "free_item";
  if (!read_prototype(unit, type, &callback))
    return "a callback of this type";
  if (!find_kind(unit->roles, function, parameter, names, &callback))
    return "a callback whose name does not tell its purpose (--role can)";
  if (callback.kind < CALLBACK_PREDICATE && has_earlier(signature, parameter, callback.kind))
    return "a second comparison";
  const size_t context = callback_has_context(&callback) ? find_context(unit->roles, function) : 0;
  if (callback_has_context(&callback) ? !context || callback.is_kept
                                      : callback_has_sample(&callback) && callback.is_kept)
    return "a callback that is kept with its context";
  signature->details[parameter - 1] = (ArgumentDetail){
      .callback = add_callback(unit->program, client, callback),
      .partner = context,
      .may_be_null = find_fate(operations, &function->locals[parameter]).is_tested};
  signature->passing[parameter - 1] =
      callback_has_sample(&callback) ? PASSING_PREDICATE : PASSING_CALLBACK;
  return NULL;
}

bool is_context_parameter(CUnit *unit, const Signature *signature, size_t parameter) {
  for (size_t i = 0; i < signature_arity(signature); i++) {
    const Callback *callback = signature->details[i].callback;
    if (callback && (callback_has_context(callback) ||
                     (callback->kind == CALLBACK_VISITOR && callback->arity > 1 &&
                      callback->parameters[callback->arity - 1].kind == TYPE_DATA)))
      return find_context(unit->roles, signature->function[SIDE_SUPER]) == parameter;
  }
  return false;
}

static bool only_replacement_keeps(const Signature *signature, size_t index) {
  return !signature->details[index].callback->is_kept &&
         fate_in_call(signature->function[SIDE_SUB], index + 1).is_kept;
}

// What a constructor keeps can meet another callback only in a global.
static bool may_meet_another(const Client *client, const Signature *signature, size_t index) {
  const Callback *callback = signature->details[index].callback;
  return signature->passing[index] == PASSING_CALLBACK && callback->kind >= CALLBACK_VISITOR &&
         (signature->kind == SIGNATURE_METHOD || client->shares_globals) &&
         (callback->is_kept || only_replacement_keeps(signature, index));
}

// One function stands for the predicates of all calls, so an old one would act as the newest.
static void refuse_kept_predicates(Signature *signature) {
  for (size_t i = 0; i < signature_arity(signature); i++)
    if (signature->passing[i] == PASSING_PREDICATE && only_replacement_keeps(signature, i))
      signature->obstacle = "a predicate that the replacement stores";
}

void add_callback_variants(Program *program, Client *client) {
  g_autoptr(GHashTable) seconds = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < client->signatures->len; i++) {
    Signature *signature = &g_array_index(client->signatures, Signature, i);
    refuse_kept_predicates(signature);
    Signature variant = *signature;
    bool differs = false;
    for (size_t j = 0; j < signature_arity(signature); j++) {
      const Callback *first = signature->details[j].callback;
      if (!may_meet_another(client, signature, j))
        continue;
      Callback second = *first;
      second.is_kept = true;
      if (!g_hash_table_contains(seconds, first))
        g_hash_table_insert(seconds, (gpointer)first,
                            (gpointer)add_callback(program, client, second));
      variant.details[j].callback = g_hash_table_lookup(seconds, first);
      differs = true;
    }
    if (differs)
      g_array_insert_val(client->signatures, ++i, variant);
  }
}

// ---- Both

// A `char *` through which just one character is stored is an ordinary out-parameter.
bool is_value_parameter(CUnit *unit, const Function *function, size_t parameter) {
  if (!is_string_type(parameter_type(unit, function, parameter)))
    return function->locals[parameter].type.is_function;
  const Role given = roles_peek(unit->roles, of_parameter(function, parameter), ROLE_OUT);
  if (given != ROLE_NONE)
    return given != ROLE_OUT && given != ROLE_IN_OUT;
  const ValueFate fate = fate_in_call(function, parameter);
  return fate.is_sequence || fate.is_kept || !fate.is_written;
}

const char *infer_value_parameter(CUnit *unit, const GPtrArray *operations, Client *client,
                                  Signature *signature, size_t parameter) {
  return signature->function[SIDE_SUPER]->locals[parameter].type.is_function
             ? infer_callback(unit, operations, client, signature, parameter)
             : infer_string(unit, operations, signature, parameter);
}
