// Compiles atoms, connectives and transitive closure. Quantifiers are left to eliminate.c.
#include "logic/compile_private.h"

// A formula that was compiled before. Generated updates repeat their parts many times over.
typedef struct Memo {
  const Formula *formula;
  const Place *setting; // the plane, and the place of each free variable
  uint32_t hash;
  Wire wire;
} Memo;

Compiler *compiler_new(const Vocabulary *vocabulary) {
  Compiler *compiler = g_new0(Compiler, 1);
  compiler->circuit = circuit_new(vocabulary_layout(vocabulary));
  compiler->memo_size = 256;
  compiler->memos = g_new0(Memo, compiler->memo_size);
  return compiler;
}

void compiler_free(Compiler *compiler) {
  circuit_free(compiler->circuit);
  arena_clear(&compiler->scratch);
  arena_clear(&compiler->settings);
  g_free(compiler->memos);
  g_free(compiler);
}

Circuit *compiler_circuit(const Compiler *compiler) {
  return compiler->circuit;
}

static size_t setting_bytes(const Formula *formula) {
  return (formula->free_count + 1) * sizeof(Place);
}

// The slot that holds this memo, or the free slot where it belongs.
static Memo *find_memo(const Compiler *compiler, const Memo *key) {
  for (size_t probe = key->hash;; probe++) {
    Memo *memo = &compiler->memos[probe & (compiler->memo_size - 1)];
    if (!memo->formula || (memo->formula == key->formula && memo->hash == key->hash &&
                           memcmp(memo->setting, key->setting, setting_bytes(key->formula)) == 0))
      return memo;
  }
}

static void remember(Compiler *compiler, Memo memo) {
  if (2 * ++compiler->memo_count > compiler->memo_size) {
    g_autofree Memo *old = compiler->memos;
    size_t old_size = compiler->memo_size;
    compiler->memo_size *= 4;
    compiler->memos = g_new0(Memo, compiler->memo_size);
    for (size_t i = 0; i < old_size; i++)
      if (old[i].formula)
        *find_memo(compiler, &old[i]) = old[i];
  }
  memo.setting = arena_copy(&compiler->settings, memo.setting, setting_bytes(memo.formula));
  *find_memo(compiler, &memo) = memo;
}

Scope *scope_bind(Compiler *compiler, Scope *outer, Variable variable, Place place) {
  Scope *scope = arena_new(&compiler->scratch, Scope, 1);
  *scope = (Scope){variable, place, outer, false};
  return scope;
}

size_t test_cases(Test test, Test cases[3][2]) {
  const Formula *formula = test.formula;
  cases[0][0] = (Test){formula->operands[0], true, test.sure};
  cases[0][1] = test_operand(test, 1);
  cases[1][0] = (Test){formula->operands[0], false, test.sure};
  if (formula->kind == FORMULA_IFF) {
    cases[1][1] = (Test){formula->operands[1], !test.positive, test.sure};
    return 2;
  }
  cases[1][1] = test_operand(test, 2);
  // Branches that agree decide the value, whatever the condition is.
  cases[2][0] = cases[0][1];
  cases[2][1] = cases[1][1];
  return test.sure ? 3 : 2;
}

static Wire compile_cases(Compiler *compiler, Test test, Scope *scope) {
  Circuit *circuit = compiler->circuit;
  Test cases[3][2];
  size_t count = test_cases(test, cases);
  size_t none = circuit_begin_and(circuit);
  for (size_t i = 0; i < count; i++) {
    Wire first = compile_test(compiler, cases[i][0], scope);
    Wire second = compile_test(compiler, cases[i][1], scope);
    circuit_add(circuit, wire_not(circuit_and(circuit, first, second)));
  }
  return wire_not(circuit_end_and(circuit, none));
}

static void add_conjuncts(Compiler *compiler, Test test, Scope *scope, size_t *unfoldings) {
  test = test_simplified(test);
  if (!test_is_conjunction(test) || ++*unfoldings > MOST_UNFOLDINGS) {
    circuit_add(compiler->circuit, compile_test(compiler, test, scope));
    return;
  }
  add_conjuncts(compiler, test_operand(test, 1), scope, unfoldings);
  add_conjuncts(compiler, test_operand(test, 0), scope, unfoldings);
}

static Wire compile_conjunction(Compiler *compiler, Test test, Scope *scope) {
  size_t begun = circuit_begin_and(compiler->circuit);
  add_conjuncts(compiler, test, scope, &(size_t){0});
  return circuit_end_and(compiler->circuit, begun);
}

static Wire compile_atom(Compiler *compiler, const Formula *atom, Plane plane, Scope *scope) {
  Place *places = g_newa(Place, atom->variable_count + 1);
  for (size_t i = 0; i < atom->variable_count; i++)
    places[i] = scope_find(scope, atom->variables[i])->place;
  return circuit_atom(compiler->circuit, atom->predicate, plane, places);
}

// Two variables on the same summary may still denote different cells.
static Wire compile_equality(Compiler *compiler, const Formula *equal, Plane plane, Scope *scope) {
  if (equal->variables[0] == equal->variables[1])
    return WIRE_TRUE;
  Circuit *circuit = compiler->circuit;
  Place a = scope_find(scope, equal->variables[0])->place;
  Place b = scope_find(scope, equal->variables[1])->place;
  Wire same = circuit_same(circuit, a, b);
  if (plane == PLANE_MAY)
    return same;
  Place cheaper = MIN(a, b);
  return circuit_and(circuit, same,
                     wire_not(circuit_atom(circuit, PREDICATE_SM, PLANE_MAY, &cheaper)));
}

static Wire compile_closure(Compiler *compiler, const Formula *tc, Plane plane, Scope *scope) {
  Circuit *circuit = compiler->circuit;
  const Formula *step = tc->operands[0];
  Place level = 1;
  Scope *parameter = NULL;
  for (size_t i = 0; i < tc->free_count; i++) {
    Variable variable = tc->free[i];
    Scope *binding = scope_find(scope, variable);
    level = MAX(level, binding->place + 1);
    if (binding->place < 0 && formula_has_free(step, variable) && variable != tc->variables[2] &&
        variable != tc->variables[3])
      parameter = binding;
  }
  if (parameter) {
    // The step needs both row and column for itself, so any other variable of it must be fixed.
    Scope fixed = {parameter->variable, level, scope, false};
    Wire paths = compile_closure(compiler, tc, plane, &fixed);
    Wire here = circuit_same(circuit, parameter->place, level);
    return circuit_loop(circuit, WIRE_TRUE, level, circuit_and(circuit, here, paths));
  }
  Scope tail = {tc->variables[2], PLACE_ROW, scope, false};
  Scope head = {tc->variables[3], PLACE_COLUMN, &tail, false};
  Wire paths =
      circuit_closure(circuit, compile_test(compiler, test_plane(step, plane), &head), plane);
  return circuit_place(circuit, paths, scope_find(scope, tc->variables[0])->place,
                       scope_find(scope, tc->variables[1])->place);
}

static Wire compile_compound(Compiler *compiler, const Formula *formula, Plane plane,
                             Scope *scope) {
  Test test = test_plane(formula, plane);
  switch (formula->kind) {
  case FORMULA_AND:
    return compile_conjunction(compiler, test, scope);
  case FORMULA_OR:
    return wire_not(compile_conjunction(compiler, test_complement(test), scope));
  case FORMULA_EXISTS:
    return compile_existential(compiler, test, scope);
  case FORMULA_FORALL:
    return wire_not(compile_existential(compiler, test_complement(test), scope));
  case FORMULA_IFF:
  case FORMULA_IF:
    // Only the unsure tests have no third case.
    return plane == PLANE_MAY ? compile_cases(compiler, test, scope)
                              : wire_not(compile_cases(compiler, test_complement(test), scope));
  case FORMULA_TC:
    return compile_closure(compiler, formula, plane, scope);
  case FORMULA_EQUAL:
    return compile_equality(compiler, formula, plane, scope);
  case FORMULA_ATOM:
    return compile_atom(compiler, formula, plane, scope);
  default:
    g_assert(formula->kind == FORMULA_CONSTANT);
    return formula->value >= (plane == PLANE_MUST ? KLEENE_TRUE : KLEENE_HALF) ? WIRE_TRUE
                                                                               : WIRE_FALSE;
  }
}

Wire compile_test(Compiler *compiler, Test test, Scope *scope) {
  test = test_simplified(test);
  if (!test.positive)
    return wire_not(compile_test(compiler, test_complement(test), scope));
  Plane plane = test.sure ? PLANE_MUST : PLANE_MAY;
  const Formula *formula = test.formula;
  Place *setting = g_newa(Place, formula->free_count + 1);
  setting[0] = (Place)plane;
  uint64_t hash = hash_step(plane, (uintptr_t)formula);
  for (size_t i = 0; i < formula->free_count; i++) {
    setting[i + 1] = scope_find(scope, formula->free[i])->place;
    hash = hash_step(hash, (uint64_t)setting[i + 1]);
  }
  Memo memo = {formula, setting, (uint32_t)hash, WIRE_FALSE};
  const Memo *known = find_memo(compiler, &memo);
  if (known->formula)
    return known->wire;
  memo.wire = compile_compound(compiler, formula, plane, scope);
  remember(compiler, memo);
  return memo.wire;
}

Wire compile_tests(Compiler *compiler, const Test *tests, size_t count, const Frame *frame,
                   Plane range) {
  Circuit *circuit = compiler->circuit;
  Scope *scope = NULL;
  for (size_t i = 0; i < frame->fixed_count; i++)
    scope = scope_bind(compiler, scope, frame->fixed[i], (Place)i + 1);
  Wire repeats = WIRE_TRUE;
  for (size_t i = 0; i < frame->arity; i++) {
    scope = scope_bind(compiler, scope, frame->arguments[i], frame_place(frame, i));
    for (size_t j = 0; j < i; j++)
      if (frame->arguments[j] == frame->arguments[i])
        repeats = circuit_and(circuit, repeats,
                              circuit_same(circuit, frame_place(frame, j), scope->place));
  }
  circuit->levels = MAX(circuit->levels, frame->fixed_count + frame->arity + 1);

  Factor *factors = NULL;
  for (const Test *test = tests; test < tests + count; test++) {
    for (size_t i = 0; i < test->formula->free_count; i++)
      if (!scope_find(scope, test->formula->free[i])) {
        scope = scope_bind(compiler, scope, test->formula->free[i], PLACE_OPEN);
        factors = factors_add_range(compiler, factors, scope, range);
      }
    factors = factors_add_test(compiler, factors, *test, scope);
  }
  Wire wire = circuit_and(circuit, repeats, compile_factors(compiler, factors));
  arena_reset(&compiler->scratch);
  return wire;
}

Wire compile_repeats_are_exact(Compiler *compiler, const Frame *frame) {
  Circuit *circuit = compiler->circuit;
  Wire exact = WIRE_TRUE;
  for (size_t i = 0; i < frame->arity; i++)
    for (size_t j = 0; j < i; j++)
      if (frame->arguments[j] == frame->arguments[i]) {
        Wire summary =
            circuit_atom(circuit, PREDICATE_SM, PLANE_MAY, &(Place){frame_place(frame, i)});
        exact = circuit_and(circuit, exact, wire_not(summary));
      }
  return exact;
}

Compiled compile_formula(Compiler *compiler, const Formula *formula, const Frame *frame) {
  Compiled compiled;
  for (Plane plane = PLANE_MUST; plane <= PLANE_MAY; plane++) {
    Test test = test_plane(formula, plane);
    Wire wire = compile_tests(compiler, &test, 1, frame, plane);
    if (plane == PLANE_MUST)
      wire = circuit_and(compiler->circuit, wire, compile_repeats_are_exact(compiler, frame));
    compiled.planes[plane] = circuit_output(compiler->circuit, wire);
  }
  return compiled;
}
