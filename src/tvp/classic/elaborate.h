// Elaboration gives a syntax tree its meaning: it expands sets, foreach and parameters, resolves
// names, and builds the parts of an Analysis.
//
// A function that meets an error reports it and carries on, so that one run finds several.
#pragma once

#include "tvp/classic/load.h"
#include "tvp/classic/reporter.h"
#include "tvp/classic/template.h"
#include "tvp/classic/tree.h"

// What parameters and loop variables stand for, innermost first. NULL is the empty environment.
typedef struct Environment {
  const char *variable; // interned in the tree, like `value`
  const char *value;
  const struct Environment *outer;
} Environment;

// A %f or %message among the declarations, which every action gets.
typedef struct GlobalClause {
  const Item *item;
  GArray *bindings; // of Environment: the enclosing foreach loops, outermost first
} GlobalClause;

typedef struct Elaborator {
  Reporter *reporter;
  ClassicTree *tree;
  FormulaScope scope;
  Analysis *analysis;          // NULL while reading a single formula
  GHashTable *sets;            // name -> NameSet
  GArray *globals;             // of GlobalClause
  GArray *variables;           // of Variable: those in scope
  bool allows_free;            // whether other variables may occur
  bool scope_is_unknown;       // after an error in a precondition
  const Preprocessed *program; // where the actions are written
  GHashTable *definitions;     // interned name -> ActionSyntax
  GHashTable *instances;       // call, such as "Copy(x,y)" -> Action
  size_t instrumentation_count;
  const Template *template; // the one whose holes are being filled, or NULL
  GString *spelling;
  GString *filled;
  GString *call;
  size_t steps;
} Elaborator;

void elaborator_init(Elaborator *elaborator, Reporter *reporter, ClassicTree *tree,
                     FormulaScope scope);
void elaborator_clear(Elaborator *elaborator);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Elaborator, elaborator_clear)

// Counts work against the limit. Returns false once elaboration has to stop.
bool elaborator_spend(Elaborator *elaborator, size_t offset, size_t steps);

// names.c

bool environment_binds(const Environment *environment, const char *variable);

// The interned spelling of a name, after substitution.
const char *elaborate_name(Elaborator *elaborator, const NameSyntax *name,
                           const Environment *environment);

// The interned members of a set, in order. The caller unrefs the array, and must not change it.
GPtrArray *elaborate_set(Elaborator *elaborator, const SetSyntax *set,
                         const Environment *environment);

// %s: creates the set, or adds to it.
void elaborate_set_declaration(Elaborator *elaborator, const Item *item);

// The same from C. `member` may be NULL.
void elaborator_add_member(Elaborator *elaborator, const char *set, const char *member);

// Calls `visit` for each Item of the list, going through the rounds of each foreach among them.
typedef void ItemVisitor(Elaborator *elaborator, const Item *item, const Environment *environment,
                         void *data);
void elaborate_items(Elaborator *elaborator, const GSList *items, const Environment *environment,
                     ItemVisitor *visit, void *data);

// holes.c

// The interned identifier with its holes filled. Outside a template it has none.
const char *holes_fill_name(Elaborator *elaborator, const char *identifier);
Variable holes_fill_variable(Elaborator *elaborator, const NameSyntax *name);
const Formula *holes_formula(const Elaborator *elaborator, const NameSyntax *hole);
// NULL unless the name is a hole for a sum.
const Affine *holes_sum(const Elaborator *elaborator, const NameSyntax *name);

// formulas.c

// The predicate that a name means, or NULL after an error.
const Predicate *elaborate_predicate(Elaborator *elaborator, const NameSyntax *name, size_t arity,
                                     const Environment *environment);

// Its free variables must be in scope. After an error the result is valid but meaningless.
const Formula *elaborate_closed(Elaborator *elaborator, const FormulaSyntax *syntax,
                                const Environment *environment);
// Any variable may be free.
const Formula *elaborate_open(Elaborator *elaborator, const FormulaSyntax *syntax,
                              const Environment *environment);

// Puts the names in scope. Returns the earlier length of `variables`, to restore afterwards.
guint elaborator_bind(Elaborator *elaborator, const GSList *names);
bool elaborator_in_scope(const Elaborator *elaborator, Variable variable);

// The names of all predicates, as candidates for a suggestion.
GPtrArray *predicate_names(const Vocabulary *vocabulary);

// declarations.c

void elaborate_declarations(Elaborator *elaborator);

// The word that gives a predicate this property.
const char *property_word(Property property);

// numbers.c

// Declares the ints of a %int, or adds the values of a %thresholds.
void elaborate_numeric_declaration(Elaborator *elaborator, const Item *item,
                                   const Environment *environment);

// An ItemVisitor that adds a statement of %numbers to an Action.
void elaborate_statement(Elaborator *elaborator, const Item *item, const Environment *environment,
                         void *action);

// What the name of a term stands for. After reporting an error, it is unknown.
typedef Affine QuantityReader(const TermSyntax *term, void *data);
LinearConstraint read_comparison(Reporter *reporter, const ComparisonSyntax *syntax,
                                 QuantityReader *read, void *data);

// The int with this name, or NO_DIMENSION after an error.
Dimension read_int(Reporter *reporter, const Vocabulary *vocabulary, const char *name,
                   size_t offset);

// actions.c

// Of an action, whether or not an edge calls it.
void check_clauses(Elaborator *elaborator, const GSList *clauses);

// Adds the action to the analysis, under the name `call`, with its parameters bound.
const Action *elaborate_action(Elaborator *elaborator, const ActionSyntax *syntax, const char *call,
                               const Environment *parameters);

// Adds clauses to an action that C is building.
void elaborate_further_clauses(Elaborator *elaborator, Action *action, const GSList *clauses);

// calls.c

// After the declarations: checks the actions of the tree, and makes them known by name.
void elaborator_collect_actions(Elaborator *elaborator);

// The action of an edge, or NULL after an error.
const Action *elaborate_call(Elaborator *elaborator, const EdgeSyntax *edge);

// graph.c

void elaborate_graph(Elaborator *elaborator, bool backward);

// Warns of locations that cannot be reached, and of labels that look misspelt.
void check_graph(const Analysis *analysis, bool has_print_list, Diagnostics *diagnostics);
