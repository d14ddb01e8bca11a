// Coerce.
//
// A constraint is compiled to its violations: the tuples of its head on which the body is 1 and the
// head is not. Only nodes that surely exist count. In every heap that the structure stands for, the
// head holds on such a tuple; so a 1/2 there can be sharpened, and a 0 means that there is no heap.
//
// A rule sleeps until a plane changes in a direction that can give it a violation. This is the
// scheduling of Bogudlov, Lev-Ami, Reps and Sagiv, "Revamping TVLA", CAV 2007, with whole planes in
// place of tuples. Repairs only sharpen, so their order does not affect the result.
#include "engine/coerce.h"

typedef enum Repair {
  REPAIR_IMPOSSIBLE, // the head is 0, or a != b
  REPAIR_EQUALITY,   // the head is a == b
  REPAIR_TO_TRUE,
  REPAIR_TO_FALSE,
} Repair;

typedef struct CompiledConstraint {
  Output violations;
  Repair repair;
  uint32_t predicate;
  uint32_t arity;
  const Constraint *constraint;
} CompiledConstraint;

struct Rules {
  CompiledConstraint *rules;
  size_t count;
  size_t words;       // in a set of rules
  uint64_t *watchers; // by Change: the set of rules that it wakes
};

static CompiledConstraint compile_rule(Compiler *compiler, const Constraint *constraint) {
  Circuit *circuit = compiler_circuit(compiler);
  bool negated = constraint->head->kind == FORMULA_NOT;
  const Formula *atom = negated ? constraint->head->operands[0] : constraint->head;
  CompiledConstraint rule = {
      .predicate = atom->predicate, .arity = atom->variable_count, .constraint = constraint};
  if (atom->kind == FORMULA_ATOM)
    rule.repair = negated ? REPAIR_TO_FALSE : REPAIR_TO_TRUE;
  else if (atom->kind == FORMULA_EQUAL && !negated)
    rule.repair = REPAIR_EQUALITY;

  // A constant head of 1/2 claims nothing, so there the test is for 0.
  Test tests[] = {test_plane(constraint->body, PLANE_MUST),
                  {constraint->head, false, atom->kind == FORMULA_CONSTANT}};
  Frame frame = {.arguments = atom->variables, .arity = atom->variable_count};
  size_t begun = circuit_begin_and(circuit);
  circuit_add(circuit, compile_tests(compiler, tests, G_N_ELEMENTS(tests), &frame, PLANE_MUST));
  // A head such as p(v,v) cannot sharpen a summary, though it can be breached there.
  Wire exact = compile_repeats_are_exact(compiler, &frame);
  if (exact != WIRE_TRUE) {
    Test is_false = {constraint->head, false, true};
    circuit_add(circuit, circuit_or(circuit, exact,
                                    compile_tests(compiler, &is_false, 1, &frame, PLANE_MUST)));
  }
  for (size_t i = 0; i < frame.arity; i++)
    circuit_add(circuit,
                circuit_atom(circuit, PREDICATE_AC, PLANE_MUST, &(Place){frame_place(&frame, i)}));
  rule.violations = circuit_output(circuit, circuit_end_and(circuit, begun));
  return rule;
}

// Constraints often differ only in the names of their variables. Then they share their gate.
static bool is_repeated(GHashTable *by_violations, const CompiledConstraint *rule) {
  const CompiledConstraint *earlier =
      g_hash_table_lookup(by_violations, GUINT_TO_POINTER(rule->violations));
  if (earlier && earlier->repair == rule->repair && earlier->predicate == rule->predicate)
    return true;
  g_hash_table_insert(by_violations, GUINT_TO_POINTER(rule->violations),
                      (CompiledConstraint *)rule);
  return false;
}

static void find_watchers(Rules *rules, Circuit *circuit) {
  size_t change_words = circuit->layout->change_words;
  rules->words = bits_words(rules->count);
  rules->watchers = g_new0(uint64_t, 64 * change_words * rules->words + 1);
  g_autofree uint64_t *causes = g_new0(uint64_t, change_words);
  for (size_t r = 0; r < rules->count; r++) {
    circuit_find_causes(circuit, rules->rules[r].violations, causes);
    for (size_t word = 0; word < change_words; word++)
      for (; causes[word]; causes[word] &= causes[word] - 1)
        bits_add(rules->watchers + (64 * word + bits_first(causes[word])) * rules->words, r);
  }
}

Rules *rules_new(Compiler *compiler, const GPtrArray *constraints) {
  Rules *rules = g_new0(Rules, 1);
  rules->rules = g_new(CompiledConstraint, constraints->len);
  g_autoptr(GHashTable) by_violations = g_hash_table_new(NULL, NULL);
  for (size_t i = 0; i < constraints->len; i++) {
    rules->rules[rules->count] = compile_rule(compiler, constraints->pdata[i]);
    rules->count += !is_repeated(by_violations, &rules->rules[rules->count]);
  }
  find_watchers(rules, compiler_circuit(compiler));
  return rules;
}

void rules_free(Rules *rules) {
  g_free(rules->rules);
  g_free(rules->watchers);
  g_free(rules);
}

// Turns the changes that a structure has noted into rules that are awake.
static void wake_rules(const Rules *rules, Structure *structure, uint64_t *awake) {
  size_t words = rules->words;
  for (size_t word = 0; word < structure->layout->change_words; word++) {
    for (uint64_t changes = structure->changes[word]; changes; changes &= changes - 1) {
      const uint64_t *watchers = rules->watchers + (64 * word + bits_first(changes)) * words;
      for (size_t i = 0; i < words; i++)
        awake[i] |= watchers[i];
    }
    structure->changes[word] = 0;
  }
}

// A node equals only itself, and then it is no summary.
static bool repair_equality(const Evaluator *evaluator, const Lane *violations,
                            Structure *structure) {
  for (size_t block = 0; block < structure->blocks; block++)
    for (size_t node = 0; node < structure->node_count; node++) {
      Lane others = evaluator_lane(evaluator, violations, node, block);
      if (!others)
        continue;
      if (block != node / LANE_NODES || others != lane_bit(node))
        return false;
      structure_set1(structure, PREDICATE_SM, node, KLEENE_FALSE);
    }
  return true;
}

// Both return false if a violation is no 1/2.
static bool repair_row(Lane *must, Lane *may, Lane violations, bool to_true) {
  if (violations & (*must | ~*may))
    return false;
  *(to_true ? must : may) ^= violations;
  return true;
}

static bool repair_rows(Lanes *must, Lanes *may, const Lanes *violations, size_t vectors,
                        bool to_true) {
  Lanes *plane = to_true ? must : may;
  Lanes definite = {0};
  for (size_t i = 0; i < vectors; i++) {
    definite |= violations[i] & (must[i] | ~may[i]);
    plane[i] ^= violations[i];
  }
  return !lanes_any(definite);
}

static bool repair_atom(const CompiledConstraint *rule, const Evaluator *evaluator,
                        const Lane *violations, Structure *structure) {
  size_t first = rule->arity > 2
                     ? structure_matrix_row(structure, rule->predicate, evaluator->fixed + 1)
                     : structure_first_row(structure, rule->predicate);
  size_t height = LANE_NODES * structure->blocks;
  bool to_true = rule->repair == REPAIR_TO_TRUE;
  for (size_t block = 0; block < structure->blocks; block++) {
    Lane *must = structure_half(structure, block, PLANE_MUST) + first;
    Lane *may = must + structure->half;
    const Lane *tuples = violations + height * block;
    if (rule->arity < 2 ? !repair_row(must, may, rule->arity ? *tuples : FULL_LANE, to_true)
                        : !repair_rows((Lanes *)must, (Lanes *)may, (const Lanes *)tuples,
                                       height / VECTOR_LANES, to_true))
      return false;
  }
  structure_note(structure, rule->predicate, to_true ? PLANE_MUST : PLANE_MAY, to_true, !to_true);
  return true;
}

static bool repair(const CompiledConstraint *rule, const Evaluator *evaluator,
                   const Lane *violations, Structure *structure) {
  if (rule->repair == REPAIR_IMPOSSIBLE)
    return false;
  return rule->repair == REPAIR_EQUALITY ? repair_equality(evaluator, violations, structure)
                                         : repair_atom(rule, evaluator, violations, structure);
}

typedef enum RuleResult { RULE_HOLDS, RULE_SHARPENED, RULE_BREACHED } RuleResult;

static RuleResult enforce(const CompiledConstraint *rule, Evaluator *evaluator,
                          Structure *structure) {
  if (rule->arity > 2 && !evaluator_first_prefix(evaluator, 1, rule->arity))
    return RULE_HOLDS;
  RuleResult result = RULE_HOLDS;
  do {
    const Lane *violations = evaluator_matrix(evaluator, rule->violations);
    if (!violations)
      continue;
    if (!repair(rule, evaluator, violations, structure))
      return RULE_BREACHED;
    evaluator_forget(evaluator);
    result = RULE_SHARPENED;
  } while (rule->arity > 2 && evaluator_next_prefix(evaluator, 1, rule->arity));
  return result;
}

const Constraint *coerce(const Rules *rules, Evaluator *evaluator, Structure *structure,
                         CoerceScope scope, GPtrArray *sharpened_by) {
  uint64_t *awake = g_newa(uint64_t, rules->words + 1);
  memset(awake, 0, rules->words * sizeof(uint64_t));
  for (size_t r = 0; scope == COERCE_ALL && r < rules->count; r++)
    bits_add(awake, r);
  wake_rules(rules, structure, awake);
  evaluator_load(evaluator, structure);

  for (bool again = true; again;) {
    again = false;
    for (size_t word = 0; word < rules->words; word++)
      while (awake[word]) {
        const CompiledConstraint *rule = &rules->rules[64 * word + bits_first(awake[word])];
        awake[word] &= awake[word] - 1;
        RuleResult result = enforce(rule, evaluator, structure);
        if (result == RULE_HOLDS)
          continue;
        if (result == RULE_BREACHED)
          return rule->constraint;
        if (sharpened_by && !g_ptr_array_find(sharpened_by, rule->constraint, NULL))
          g_ptr_array_add(sharpened_by, (Constraint *)rule->constraint);
        wake_rules(rules, structure, awake);
        again = true;
      }
  }
  return NULL;
}
