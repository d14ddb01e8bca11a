// Plans a focus: chooses the order in which the literals of a formula are made definite.
//
// An edge between two summary nodes cannot be made definite with finitely many structures. The
// order therefore starts from `unique` predicates, which *anchor* their variable to a single node,
// and follows functions from there.
#include "engine/focus_plan.h"

#include "logic/closure.h"
#include "logic/normal_form.h"

typedef struct Planner {
  Vocabulary *vocabulary;
  const Settings *settings;
  FocusPlan *plan;
  GPtrArray *waiting;   // literals of the current disjunct that have no place yet
  GPtrArray *ordered;   // those that have one
  GHashTable *anchored; // a set of Variable
} Planner;

// The reason continues a sentence that starts with the literal. Only the first reason is kept.
static void refuse(const Planner *planner, const Formula *literal, const char *reason) {
  if (planner->plan->refusal)
    return;
  g_autofree char *text = formula_to_string(planner->vocabulary, literal);
  planner->plan->refusal = g_strdup_printf("%s %s", text, reason);
}

// The same, but -nowarnings carries on.
static void object(const Planner *planner, const Formula *literal, const char *reason) {
  if (!planner->settings->lenient_focus)
    refuse(planner, literal, reason);
}

static const Predicate *predicate_of(const Planner *planner, const Formula *literal) {
  return vocabulary_at(planner->vocabulary, literal_atom(literal)->predicate);
}

// Collecting the literals. To leave one out is always safe: it only changes what becomes definite.

static void collect(const Planner *planner, const Formula *literal);

// A closure is definite once all its steps are.
static void collect_closure(const Planner *planner, const Formula *path) {
  Closure closure;
  closure_match(path, &closure);
  if (literal_atom(closure.step)->operand_count > 0) {
    refuse(planner, path, "has a step that is not a single literal");
    return;
  }
  Variable from = variable_fresh(planner->vocabulary);
  Variable to = variable_fresh(planner->vocabulary);
  collect(planner, closure_step_between(planner->vocabulary, &closure, closure.step, from, to));
}

static void collect(const Planner *planner, const Formula *literal) {
  const Formula *atom = literal_atom(literal);
  if (atom->kind == FORMULA_TC) {
    collect_closure(planner, atom);
  } else if (atom->kind == FORMULA_CONSTANT) {
    if (atom->value == KLEENE_HALF)
      refuse(planner, atom, "is never definite");
  } else if (atom->kind == FORMULA_EQUAL) {
    if (atom->variables[0] != atom->variables[1] && !planner->settings->focus_skips_equality)
      object(planner, literal,
             "cannot be made definite on a summary node (p*(v,w) holds an equality too)");
  } else if (atom->predicate == PREDICATE_SM) {
    object(planner, literal, "cannot be made definite on a summary node");
  } else if (atom->variable_count > FOCUS_MOST_ARGUMENTS) {
    object(planner, literal, "has too many arguments to focus on");
  } else {
    g_ptr_array_add(planner->waiting, (gpointer)literal);
  }
}

// Ordering them

static bool is_anchored(const Planner *planner, Variable variable) {
  return g_hash_table_contains(planner->anchored, GUINT_TO_POINTER(variable));
}

static size_t count_loose_arguments(const Planner *planner, const Formula *atom) {
  size_t count = 0;
  for (size_t i = 0; i < atom->variable_count; i++)
    count += !is_anchored(planner, atom->variables[i]);
  return count;
}

typedef bool LiteralClass(const Planner *planner, const Formula *literal);

static bool is_nullary(const Planner *planner, const Formula *literal) {
  return predicate_of(planner, literal)->arity == 0;
}

static bool is_unary(const Planner *planner, const Formula *literal) {
  return predicate_of(planner, literal)->arity == 1;
}

static bool is_unique(const Planner *planner, const Formula *literal) {
  return is_unary(planner, literal) &&
         predicate_has(predicate_of(planner, literal), PROPERTY_UNIQUE);
}

static bool is_held_by_anchors(const Planner *planner, const Formula *literal) {
  return count_loose_arguments(planner, literal_atom(literal)) <= 1;
}

static bool is_functional(const Planner *planner, const Formula *literal) {
  const Predicate *predicate = predicate_of(planner, literal);
  return literal->kind == FORMULA_ATOM &&
         (focus_position_is_determined(predicate, 0) || focus_position_is_determined(predicate, 1));
}

// A true literal anchors its last loose argument if the others determine it.
static void anchor(const Planner *planner, const Formula *literal) {
  if (literal->kind != FORMULA_ATOM || count_loose_arguments(planner, literal) != 1)
    return;
  for (size_t i = 0; i < literal->variable_count; i++)
    if (focus_position_is_determined(predicate_of(planner, literal), i))
      g_hash_table_add(planner->anchored, GUINT_TO_POINTER(literal->variables[i]));
}

// Places the waiting literals of a class. Returns whether there were any.
static bool place(const Planner *planner, LiteralClass *belongs) {
  size_t before = planner->ordered->len;
  for (size_t i = 0; i < planner->waiting->len;) {
    const Formula *literal = planner->waiting->pdata[i];
    if (belongs(planner, literal)) {
      anchor(planner, literal);
      g_ptr_array_add(planner->ordered, g_ptr_array_remove_index(planner->waiting, i));
    } else {
      i++;
    }
  }
  return planner->ordered->len > before;
}

static void order(const Planner *planner) {
  place(planner, is_nullary);
  place(planner, is_unique);
  place(planner, is_unary);
  while (place(planner, is_held_by_anchors))
    continue;
  place(planner, is_functional);
  for (size_t i = 0; i < planner->waiting->len; i++) {
    object(planner, planner->waiting->pdata[i],
           "might need infinitely many structures: tie one of its arguments to a `unique` "
           "predicate, or declare it a `function`");
    g_ptr_array_add(planner->ordered, planner->waiting->pdata[i]);
  }
}

// Compiling them

static size_t slot_of(GArray *variables, Variable variable) {
  for (size_t slot = 0; slot < variables->len; slot++)
    if (g_array_index(variables, Variable, slot) == variable)
      return slot;
  g_array_append_val(variables, variable);
  return variables->len - 1;
}

// Like TVLA, uses a function only forwards from a bound argument, unless neither is bound.
static size_t choose_exclusive(const FocusLiteral *literal) {
  const Predicate *predicate = literal->predicate;
  if (predicate->arity != 2)
    return focus_position_is_determined(predicate, 0) ? 0 : NO_POSITION;
  bool source_bound = literal->slot[0] < literal->first_new;
  bool target_bound = literal->slot[1] < literal->first_new;
  if (focus_position_is_determined(predicate, 1) && (source_bound || !target_bound))
    return 1;
  if (focus_position_is_determined(predicate, 0) && (target_bound || !source_bound))
    return 0;
  return NO_POSITION;
}

static size_t find_lone_new(const FocusLiteral *literal) {
  size_t arity = literal->predicate->arity;
  if (literal->settles_activity || arity > 2 || literal->end_new != literal->first_new + 1 ||
      (arity == 2 && literal->slot[0] == literal->slot[1]))
    return NO_POSITION;
  return literal->slot[0] == literal->first_new ? 0 : 1;
}

static FocusLiteral compile_literal(const Planner *planner, const Formula *formula,
                                    GArray *variables) {
  const Formula *atom = literal_atom(formula);
  FocusLiteral literal = {
      .predicate = predicate_of(planner, formula),
      .wanted = kleene_from_bool(atom == formula),
      .first_new = variables->len,
      .settles_activity =
          planner->settings->join == JOIN_INDEPENDENT || atom->predicate == PREDICATE_AC,
  };
  for (size_t i = 0; i < atom->variable_count; i++)
    literal.slot[i] = slot_of(variables, atom->variables[i]);
  literal.end_new = variables->len;
  literal.exclusive = choose_exclusive(&literal);
  literal.lone_new = find_lone_new(&literal);
  return literal;
}

static bool feeds(const FocusLiteral *earlier, const FocusLiteral *later) {
  for (size_t i = 0; i < later->predicate->arity; i++)
    if (later->slot[i] >= earlier->first_new && later->slot[i] < earlier->end_new)
      return true;
  return false;
}

static void compile(const Planner *planner) {
  g_autoptr(GArray) variables = g_array_new(false, false, sizeof(Variable));
  size_t count = planner->ordered->len;
  FocusDisjunct disjunct = {.literals = g_new(FocusLiteral, count), .count = count};
  for (size_t i = 0; i < count; i++) {
    disjunct.literals[i] = compile_literal(planner, planner->ordered->pdata[i], variables);
    for (size_t earlier = 0; earlier < i; earlier++)
      if (feeds(&disjunct.literals[earlier], &disjunct.literals[i]))
        disjunct.literals[earlier].feeds_later = true;
  }
  g_array_append_val(planner->plan->disjuncts, disjunct);
}

static void refuse_size(FocusPlan *plan) {
  if (!plan->refusal)
    plan->refusal = g_strdup("its disjunctive form is too large");
}

static void plan_disjunct(Planner planner, const Formula *disjunct) {
  g_autoptr(GPtrArray) literals = chain_operands(disjunct, FORMULA_AND);
  if (literals->len > FOCUS_MOST_LITERALS) {
    refuse_size(planner.plan);
    return;
  }
  G_GNUC_UNUSED g_autoptr(GPtrArray) waiting = planner.waiting = g_ptr_array_new();
  g_autoptr(GPtrArray) ordered = planner.ordered = g_ptr_array_new();
  G_GNUC_UNUSED g_autoptr(GHashTable) anchored = planner.anchored = g_hash_table_new(NULL, NULL);
  for (size_t i = 0; i < literals->len; i++)
    collect(&planner, literals->pdata[i]);
  order(&planner);
  if (ordered->len > 0)
    compile(&planner);
}

FocusPlan *focus_plan_new(Vocabulary *vocabulary, const Formula *formula,
                          const Settings *settings) {
  FocusPlan *plan = g_new0(FocusPlan, 1);
  plan->disjuncts = g_array_new(false, false, sizeof(FocusDisjunct));
  plan->lenient = settings->lenient_focus;

  g_autoptr(Prenex) prenex = prenex_new(vocabulary, formula);
  const Formula *matrix = prenex ? matrix_distribute(vocabulary, prenex->matrix) : NULL;
  if (!matrix) {
    refuse_size(plan);
    return plan;
  }
  g_autoptr(GPtrArray) disjuncts = chain_operands(matrix, FORMULA_OR);
  Planner planner = {.vocabulary = vocabulary, .settings = settings, .plan = plan};
  for (size_t i = 0; i < disjuncts->len; i++)
    plan_disjunct(planner, disjuncts->pdata[i]);
  return plan;
}

void focus_plan_free(FocusPlan *plan) {
  if (!plan)
    return;
  for (size_t i = 0; i < plan->disjuncts->len; i++)
    g_free(g_array_index(plan->disjuncts, FocusDisjunct, i).literals);
  g_array_unref(plan->disjuncts);
  g_free(plan->refusal);
  g_free(plan);
}
