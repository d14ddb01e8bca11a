// The first section of a program: sets, predicates, rules, and the clauses that all actions share.
//
// It is read three times: for the sets, so that every foreach sees them complete; for the names of
// the predicates; and for the formulas.
#include "tvp/classic/elaborate.h"

#include "tvp/preprocessor/input_limits.h"

#include <string.h>

enum { ANY_ARITY = -1 };

typedef struct PropertyWord {
  const char *name;
  int arity;
  unsigned sets;
  unsigned clears;
} PropertyWord;

static const char UNIQUE_PER_COMPONENT[] = "uniquePerCC";

static const PropertyWord PROPERTY_WORDS[] = {
    {"abs", ANY_ARITY, PROPERTY_ABSTRACTION, 0}, {"nonabs", ANY_ARITY, 0, PROPERTY_ABSTRACTION},
    {"unique", 1, PROPERTY_UNIQUE, 0},           {UNIQUE_PER_COMPONENT, 1, 0, 0},
    {"pointer", 1, PROPERTY_POINTER, 0},         {"box", 1, PROPERTY_BOX, 0},
    {"function", 2, PROPERTY_FUNCTION, 0},       {"invfunction", 2, PROPERTY_INVFUNCTION, 0},
    {"reflexive", 2, PROPERTY_REFLEXIVE, 0},     {"antireflexive", 2, PROPERTY_ANTIREFLEXIVE, 0},
    {"symmetric", 2, PROPERTY_SYMMETRIC, 0},     {"antisymmetric", 2, PROPERTY_ANTISYMMETRIC, 0},
    {"transitive", 2, PROPERTY_TRANSITIVE, 0},   {"acyclic", 2, PROPERTY_ACYCLIC, 0},
};

// The predicates that the second reading declared, for the third to complete.
typedef struct Declared {
  GPtrArray *predicates; // NULL where a declaration failed
  guint next;
  bool warned_of_decomposition;
} Declared;

// Declaring

static void report_redeclaration(Elaborator *elaborator, const NameSyntax *name,
                                 const char *spelling) {
  const Vocabulary *vocabulary = elaborator->scope.vocabulary;
  const Predicate *earlier = vocabulary_at(vocabulary, vocabulary_find(vocabulary, spelling));
  if (earlier->index < BUILT_IN_PREDICATES)
    reporter_error(elaborator->reporter, name->offset,
                   "the predicate '%s' is built in, and cannot be declared", spelling);
  else
    reporter_error(elaborator->reporter, name->offset,
                   "the predicate '%s' is already declared, at %s:%u", spelling,
                   earlier->location.source->name, earlier->location.line);
}

static Predicate *declare_predicate(Elaborator *elaborator, const Item *item,
                                    const Environment *environment) {
  Vocabulary *vocabulary = elaborator->scope.vocabulary;
  size_t arity = g_slist_length(item->variables);
  if (arity > LIMIT_ARITY || vocabulary_count(vocabulary) >= LIMIT_PREDICATES) {
    reporter_fatal(elaborator->reporter, item->name->offset,
                   "this passes the limit of %d predicates, or of %d arguments", LIMIT_PREDICATES,
                   LIMIT_ARITY);
    return NULL;
  }
  const char *name = elaborate_name(elaborator, item->name, environment);
  Predicate *predicate = vocabulary_add(vocabulary, name, arity,
                                        reporter_locate(elaborator->reporter, item->name->offset));
  if (!predicate)
    report_redeclaration(elaborator, item->name, name);
  return predicate;
}

static void declare(Elaborator *elaborator, const Item *item, const Environment *environment,
                    void *declared) {
  if (item->kind == ITEM_PREDICATE)
    g_ptr_array_add(((Declared *)declared)->predicates,
                    declare_predicate(elaborator, item, environment));
  else if (item->kind == ITEM_INTS || item->kind == ITEM_THRESHOLDS)
    elaborate_numeric_declaration(elaborator, item, environment);
  else if (item->kind == ITEM_SET && environment)
    reporter_error(elaborator->reporter, item->offset,
                   "a set cannot be declared inside foreach; write {r[z] : z in S} instead");
}

// Properties

const char *property_word(Property property) {
  for (size_t i = 0; i < G_N_ELEMENTS(PROPERTY_WORDS); i++)
    if (PROPERTY_WORDS[i].sets == property)
      return PROPERTY_WORDS[i].name;
  g_assert_not_reached();
}

static const PropertyWord *find_property(Elaborator *elaborator, const NameSyntax *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(PROPERTY_WORDS); i++)
    if (strcmp(PROPERTY_WORDS[i].name, name->text) == 0)
      return &PROPERTY_WORDS[i];
  g_autoptr(GPtrArray) candidates = g_ptr_array_new();
  for (size_t i = 0; i < G_N_ELEMENTS(PROPERTY_WORDS); i++)
    g_ptr_array_add(candidates, (char *)PROPERTY_WORDS[i].name);
  reporter_unknown(elaborator->reporter, name->offset, "property", name->text, candidates);
  return NULL;
}

static void apply_property(Elaborator *elaborator, Predicate *predicate,
                           const PropertySyntax *syntax, const Environment *environment) {
  const PropertyWord *word = find_property(elaborator, syntax->name);
  if (!word)
    return;
  size_t offset = syntax->name->offset;
  bool takes_argument = word->name == UNIQUE_PER_COMPONENT;
  if (word->arity != ANY_ARITY && (size_t)word->arity != predicate->arity) {
    reporter_error(elaborator->reporter, offset,
                   "'%s' is a property of %s predicates, but '%s' has %zu argument%s", word->name,
                   word->arity == 1 ? "unary" : "binary", predicate->name, predicate->arity,
                   plural_s(predicate->arity));
  } else if (g_slist_length(syntax->arguments) != takes_argument) {
    reporter_error(elaborator->reporter, offset, "'%s' takes %s", word->name,
                   takes_argument ? "one binary predicate, as in uniquePerCC(n)" : "no argument");
  } else if (takes_argument) {
    const Predicate *edge =
        elaborate_predicate(elaborator, syntax->arguments->data, 2, environment);
    predicate->unique_per_component = edge ? edge->index : NO_PREDICATE;
  } else {
    predicate->properties = (predicate->properties | word->sets) & ~word->clears;
  }
}

// Definitions

// The greatest index of a predicate in the formula.
static size_t latest_predicate(const Formula *formula) {
  size_t latest = formula->kind == FORMULA_ATOM ? formula->predicate : 0;
  for (size_t i = 0; i < formula->operand_count; i++) {
    size_t inner = latest_predicate(formula->operands[i]);
    latest = MAX(latest, inner);
  }
  return latest;
}

// A definition may use only earlier predicates, so that none depends on itself.
static bool check_order(Elaborator *elaborator, const Predicate *predicate, const Item *item,
                        const Formula *definition) {
  size_t latest = latest_predicate(definition);
  if (latest == predicate->index)
    reporter_error(elaborator->reporter, item->formula->offset,
                   "'%s' is defined in terms of itself; use TC, or n*(v,w), for reachability",
                   predicate->name);
  else if (latest > predicate->index)
    reporter_error(elaborator->reporter, item->formula->offset,
                   "this definition uses '%s' before its declaration",
                   vocabulary_at(elaborator->scope.vocabulary, latest)->name);
  return latest < predicate->index;
}

static bool check_parameters(Elaborator *elaborator, const Item *item, const Formula *definition) {
  for (const GSList *cell = item->variables; cell; cell = cell->next) {
    const NameSyntax *parameter = cell->data;
    const char *problem = NULL;
    if (!formula_has_free(definition, variable_named(parameter->text)))
      problem = "is not used by the definition";
    for (const GSList *earlier = item->variables; earlier != cell; earlier = earlier->next)
      if (((const NameSyntax *)earlier->data)->text == parameter->text)
        problem = "is repeated";
    if (problem) {
      reporter_error(elaborator->reporter, parameter->offset, "the argument '%s' %s",
                     parameter->text, problem);
      return false;
    }
  }
  return true;
}

static void define(Elaborator *elaborator, Predicate *predicate, const Item *item,
                   const Environment *environment) {
  size_t failures = reporter_failures(elaborator->reporter);
  elaborator_bind(elaborator, item->variables);
  const Formula *definition = elaborate_closed(elaborator, item->formula, environment);
  if (reporter_failures(elaborator->reporter) == failures &&
      check_order(elaborator, predicate, item, definition) &&
      check_parameters(elaborator, item, definition))
    predicate_define(predicate, &g_array_index(elaborator->variables, Variable, 0), definition);
  g_array_set_size(elaborator->variables, 0);
}

static void complete_predicate(Elaborator *elaborator, Predicate *predicate, const Item *item,
                               const Environment *environment) {
  for (const GSList *property = item->properties;
       property && elaborator_spend(elaborator, item->offset, 1); property = property->next)
    apply_property(elaborator, predicate, property->data, environment);
  if (item->shown != SHOWN_DEFAULT)
    for (size_t value = 0; value < G_N_ELEMENTS(predicate->shown); value++)
      predicate->shown[value] = (item->shown >> value & 1) != 0;
  if (item->formula)
    define(elaborator, predicate, item, environment);
}

// Rules and global clauses

static const Formula *without_exists(Vocabulary *vocabulary, const Formula *body, Variable v) {
  if (body->kind == FORMULA_EXISTS && body->variables[0] == v)
    return body->operands[0];
  if (body->kind != FORMULA_EXISTS && body->kind != FORMULA_AND && body->kind != FORMULA_OR)
    return body;
  const Formula *operands[2] = {0};
  for (size_t i = 0; i < body->operand_count; i++)
    operands[i] = without_exists(vocabulary, body->operands[i], v);
  return formula_with_operands(vocabulary, body, operands);
}

// In `E(v) p(v) ==> q(v)` TVLA takes the two v for one variable, and existing files mean that. It
// is also the weaker of the two readings, so it is true whenever the other is.
static const Formula *share_variables(Elaborator *elaborator, const Item *item, const Formula *body,
                                      const Formula *head) {
  for (size_t i = 0; i < head->free_count; i++) {
    Variable v = head->free[i];
    const Formula *shared =
        formula_has_free(body, v) ? body : without_exists(elaborator->scope.vocabulary, body, v);
    if (shared != body)
      reporter_warning(elaborator->reporter, item->formula->offset,
                       "E(%s) is ignored, as in TVLA, because the head of the rule uses '%s'",
                       variable_name(v), variable_name(v));
    body = shared;
  }
  return body;
}

static void add_rule(Elaborator *elaborator, const Item *item, const Environment *environment) {
  const Formula *body = elaborate_open(elaborator, item->formula, environment);
  const Formula *head = elaborate_open(elaborator, item->head, environment);
  Vocabulary *vocabulary = elaborator->scope.vocabulary;
  bool negated = false;
  for (; head->kind == FORMULA_NOT; head = head->operands[0])
    negated = !negated;
  if (head->kind == FORMULA_CONSTANT) {
    head = formula_constant(vocabulary, negated ? kleene_not(head->value) : head->value);
    if (head->value != KLEENE_FALSE) {
      reporter_warning(elaborator->reporter, item->head->offset,
                       "a rule with this head says nothing; TVLA reads every constant head as 0");
      return;
    }
  } else if (head->kind != FORMULA_ATOM && head->kind != FORMULA_EQUAL) {
    reporter_error(elaborator->reporter, item->head->offset,
                   "the head of a rule must be 0, or one predicate or equality, perhaps negated");
    return;
  } else if (negated) {
    head = formula_not(vocabulary, head);
  }
  analysis_add_constraint(
      elaborator->analysis,
      (Constraint){.body = share_variables(elaborator, item, body, head),
                   .head = head,
                   .origin = CONSTRAINT_WRITTEN,
                   .predicate = NO_PREDICATE,
                   .location = reporter_locate(elaborator->reporter, item->offset)});
}

static void add_global(Elaborator *elaborator, const Item *item, const Environment *environment) {
  GlobalClause global = {item, g_array_new(false, false, sizeof(Environment))};
  for (; environment; environment = environment->outer)
    g_array_prepend_vals(global.bindings, environment, 1);
  g_array_append_val(elaborator->globals, global);
  elaborator_spend(elaborator, item->offset, 16 + 4 * global.bindings->len);
}

static void complete(Elaborator *elaborator, const Item *item, const Environment *environment,
                     void *data) {
  Declared *declared = data;
  if (item->kind == ITEM_PREDICATE) {
    Predicate *predicate = declared->predicates->pdata[declared->next++];
    if (predicate)
      complete_predicate(elaborator, predicate, item, environment);
  } else if (item->kind == ITEM_RULE) {
    elaborator_spend(elaborator, item->offset, 16);
    add_rule(elaborator, item, environment);
  } else if (item->kind == ITEM_FOCUS || item->kind == ITEM_MESSAGE) {
    add_global(elaborator, item, environment);
  } else if (item->kind == ITEM_IGNORED && !declared->warned_of_decomposition) {
    declared->warned_of_decomposition = true;
    reporter_warning(
        elaborator->reporter, item->offset,
        "heap decomposition is not supported: its clauses are ignored, and the heap is "
        "analysed whole, as by TVLA's classic engine");
  }
}

void elaborate_declarations(Elaborator *elaborator) {
  const GSList *items = elaborator->tree->declarations;
  for (const GSList *cell = items; cell; cell = cell->next)
    if (((const Item *)cell->data)->kind == ITEM_SET)
      elaborate_set_declaration(elaborator, cell->data);
  g_autoptr(GPtrArray) predicates = g_ptr_array_new();
  Declared declared = {.predicates = predicates};
  elaborate_items(elaborator, items, NULL, declare, &declared);
  elaborate_items(elaborator, items, NULL, complete, &declared);
}
