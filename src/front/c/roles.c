#include "front/c/roles.h"

#include "base/each.h"

typedef enum BearerKind {
  BEARER_STRUCT,
  BEARER_FUNCTION,
  BEARER_RESULT,
  BEARER_PARAMETER
} BearerKind;

// The roles from `first` to `last` exclude each other.
typedef struct RoleQuestion {
  BearerKind bearer;
  Role first;
  Role last;
  bool last_is_rest; // it only says that none of the others holds, so nothing asks for it
} RoleQuestion;

static const RoleQuestion questions[] = {
    {BEARER_STRUCT, ROLE_HANDLE, ROLE_HEAD, false},
    {BEARER_STRUCT, ROLE_SHOWN, ROLE_HIDDEN, true},
    {BEARER_FUNCTION, ROLE_CONSTRUCTOR, ROLE_METHOD, true},
    {BEARER_RESULT, ROLE_ASSIGNED, ROLE_COMPARED, true},
    {BEARER_RESULT, ROLE_OWNED, ROLE_BORROWED, true},
    {BEARER_PARAMETER, ROLE_NODE, ROLE_STRUCTURE, true},
    {BEARER_PARAMETER, ROLE_CONSUMED, ROLE_RETAINED, true},
    {BEARER_PARAMETER, ROLE_ALIASED, ROLE_DISTINCT, true},
    {BEARER_PARAMETER, ROLE_NULLABLE, ROLE_NONNULL, true},
    {BEARER_PARAMETER, ROLE_OUT, ROLE_KEPT, false},
    {BEARER_PARAMETER, ROLE_COMPARATOR, ROLE_RELEASER, false},
    {BEARER_PARAMETER, ROLE_SIZE, ROLE_VALUE, true},
};

static const char *const words[ROLE_COUNT] = {
    [ROLE_HANDLE] = "handle",
    [ROLE_HEAD] = "head",
    [ROLE_STRUCT] = "struct",
    [ROLE_SHOWN] = "shown",
    [ROLE_HIDDEN] = "hidden",
    [ROLE_CONSTRUCTOR] = "constructor",
    [ROLE_DESTRUCTOR] = "destructor",
    [ROLE_METHOD] = "method",
    [ROLE_ASSIGNED] = "assigned",
    [ROLE_NEW] = "new",
    [ROLE_IGNORED] = "ignored",
    [ROLE_COMPARED] = "compared",
    [ROLE_OWNED] = "owned",
    [ROLE_BORROWED] = "borrowed",
    [ROLE_NODE] = "node",
    [ROLE_STRUCTURE] = "structure",
    [ROLE_CONSUMED] = "consumed",
    [ROLE_RETAINED] = "retained",
    [ROLE_ALIASED] = "aliased",
    [ROLE_DISTINCT] = "distinct",
    [ROLE_NULLABLE] = "nullable",
    [ROLE_NONNULL] = "nonnull",
    [ROLE_OUT] = "out",
    [ROLE_IN_OUT] = "inout",
    [ROLE_BUFFER] = "buffer",
    [ROLE_LENT] = "lent",
    [ROLE_KEPT] = "kept",
    [ROLE_GIVEN] = "given",
    [ROLE_COMPARATOR] = "comparator",
    [ROLE_EQUALITY] = "equality",
    [ROLE_PREDICATE] = "predicate",
    [ROLE_VISITOR] = "visitor",
    [ROLE_RELEASER] = "destructor",
    [ROLE_SIZE] = "size",
    [ROLE_CONTEXT] = "context",
    [ROLE_VALUE] = "value",
};

typedef struct GivenRole {
  const char *text;
  RoleBearer bearer;
  Role role;
  bool is_used;
} GivenRole;

struct Roles {
  GArray *given; // GivenRole
  GStringChunk *names;
};

static const RoleQuestion *question_of(Role role) {
  const RoleQuestion *question = questions;
  while (question->last < role)
    question++;
  return question;
}

static GivenRole *find_given(const Roles *roles, RoleBearer bearer, Role role) {
  FOR_EACH_VALUE (GivenRole, given, roles->given)
    if (question_of(given->role) == question_of(role) &&
        g_str_equal(given->bearer.name, bearer.name) &&
        g_strcmp0(given->bearer.member, bearer.member) == 0)
      return given;
  return NULL;
}

// ---- Reading

// A bare name may be that of a struct or of a function, and the role tells which.
static bool can_bear(RoleBearer bearer, Role role) {
  const BearerKind kind = question_of(role)->bearer;
  if (!bearer.member)
    return kind == BEARER_STRUCT || kind == BEARER_FUNCTION;
  return kind == (g_str_equal(bearer.member, "return") ? BEARER_RESULT : BEARER_PARAMETER);
}

static Role read_word(const GivenRole *given, const char *word, Diagnostics *diagnostics) {
  g_autoptr(GString) choices = g_string_new(NULL);
  for (Role role = ROLE_NONE + 1; role < ROLE_COUNT; role++) {
    if (!can_bear(given->bearer, role))
      continue;
    if (g_str_equal(word, words[role]))
      return role;
    g_string_append_printf(choices, "%s%s", choices->len > 0 ? ", " : "", words[role]);
  }
  diagnostics_error(diagnostics, (Location){0}, "in --role %s, the role must be one of: %s",
                    given->text, choices->str);
  return ROLE_NONE;
}

static void read_role(Roles *roles, const char *text, Diagnostics *diagnostics) {
  g_auto(GStrv) sides = g_strsplit(text, "=", 2);
  g_auto(GStrv) names = g_strv_length(sides) == 2 ? g_strsplit(sides[0], ".", 2) : NULL;
  if (!names || !names[0]) {
    diagnostics_error(diagnostics, (Location){0},
                      "--role takes NAME=ROLE, FUNCTION.PARAMETER=ROLE or FUNCTION.return=ROLE, "
                      "not '%s'",
                      text);
    return;
  }
  GivenRole given = {
      .text = text,
      .bearer = {g_string_chunk_insert(roles->names, g_strstrip(names[0])),
                 names[1] ? g_string_chunk_insert(roles->names, g_strstrip(names[1])) : NULL}};
  given.role = read_word(&given, g_strstrip(sides[1]), diagnostics);
  if (given.role == ROLE_NONE)
    return;
  const GivenRole *earlier = find_given(roles, given.bearer, given.role);
  if (!earlier)
    g_array_append_val(roles->given, given);
  else if (earlier->role != given.role)
    diagnostics_error(diagnostics, (Location){0}, "--role %s contradicts --role %s", text,
                      earlier->text);
}

Roles *roles_read(const char *const *texts, Diagnostics *diagnostics) {
  Roles *roles = g_new(Roles, 1);
  *roles = (Roles){g_array_new(false, false, sizeof(GivenRole)), g_string_chunk_new(64)};
  for (; texts && *texts; texts++)
    read_role(roles, *texts, diagnostics);
  return roles;
}

void roles_free(Roles *roles) {
  if (!roles)
    return;
  g_array_unref(roles->given);
  g_string_chunk_free(roles->names);
  g_free(roles);
}

// ---- Asking

bool roles_decide(Roles *roles, RoleBearer bearer, Role role, bool guess) {
  GivenRole *given = find_given(roles, bearer, role);
  if (!given)
    return guess;
  const RoleQuestion *question = question_of(role);
  given->is_used |=
      given->role == role || (question->last_is_rest && given->role == question->last);
  return given->role == role;
}

Role roles_peek(const Roles *roles, RoleBearer bearer, Role role) {
  const GivenRole *given = find_given(roles, bearer, role);
  return given ? given->role : ROLE_NONE;
}

static bool has_parameter(const Function *function, const char *name) {
  for (size_t i = 1; i <= function->parameter_count; i++)
    if (g_strcmp0(function->locals[i].name, name) == 0)
      return true;
  return false;
}

static void report_unused(const GivenRole *given, const GPtrArray *functions,
                          Diagnostics *diagnostics) {
  const BearerKind kind = question_of(given->role)->bearer;
  const Function *named = NULL;
  FOR_EACH (const Function, function, functions)
    if (kind != BEARER_STRUCT && g_str_equal(function->name, given->bearer.name))
      named = function;
  const char *why = "the types, or the other roles, leave no such choice";
  if (kind == BEARER_STRUCT)
    why = "the functions use no struct of that name, or not in a way that allows it";
  else if (!named)
    why = "the interface has no function of that name";
  else if (kind == BEARER_PARAMETER && !has_parameter(named, given->bearer.member))
    why = "the function has no parameter of that name";
  diagnostics_error(diagnostics, named ? named->location : (Location){0},
                    "--role %s does not apply: %s", given->text, why);
}

void roles_report_unused(const Roles *roles, const GPtrArray *functions, Diagnostics *diagnostics) {
  FOR_EACH_VALUE (const GivenRole, given, roles->given)
    if (!given->is_used)
      report_unused(given, functions, diagnostics);
}
