// Says where and why a proof failed, in terms of the classes, and what might help.
#include "report/parts.h"

// ---- Source lines

static void append_line(const Proof *proof, Side side, Location location, const char *indent,
                        GString *out) {
  if (!location.source)
    return;
  g_autofree char *line = location_line_text(location);
  g_string_append_printf(out, "%s  %s:%u (%s)%s%s\n", indent, location.source->name, location.line,
                         proof->model->problem->interface->classes[side]->name,
                         *g_strstrip(line) ? ": " : "", line);
}

// The statement that each side ran last on the way to the alarm, or is about to run.
static void last_locations(const Proof *proof, Location locations[SIDE_COUNT]) {
  g_autoptr(GArray) path = fixpoint_path(proof->fixpoint, proof->alarm);
  for (guint i = 0; i <= path->len; i++) {
    const Edge *edge = i < path->len ? g_array_index(path, PathStep, i).edge : proof->alarm->edge;
    const ProgramPoint place =
        edge ? proof_place(proof, edge->source) : (ProgramPoint){.kind = POINT_CLIENT};
    const Statement *at = place.kind == POINT_BODY ? place.at[place.turn] : NULL;
    if (place.kind == POINT_CLIENT)
      locations[SIDE_SUPER] = locations[SIDE_SUB] = (Location){0};
    // One statement stands for all the returns of a routine, so its line says nothing.
    else if (at && at->kind != STATEMENT_RETURN && at->kind != STATEMENT_THROW)
      locations[place.turn] = at->location;
  }
}

static void append_path(const Proof *proof, const char *indent, GString *out) {
  g_autoptr(GArray) path = fixpoint_path(proof->fixpoint, proof->alarm);
  const CallCase *current = NULL;
  uint32_t lines[SIDE_COUNT] = {0, 0};
  g_string_append_printf(out, "\n%sThe abstract path:\n", indent);
  FOR_EACH_VALUE (const PathStep, step, path) {
    const ProgramPoint place =
        step->edge ? proof_place(proof, step->edge->target) : (ProgramPoint){.kind = POINT_CLIENT};
    if (place.call_case && place.call_case != current)
      g_string_append_printf(out, "%s call %s\n", indent, place.call_case->name);
    current = place.call_case;
    const Statement *at = place.kind == POINT_BODY ? place.at[place.turn] : NULL;
    if (at && !statement_ends(at) && at->location.line != lines[place.turn])
      append_line(proof, place.turn, at->location, indent, out);
    lines[place.turn] = at ? at->location.line : 0;
  }
}

// ---- The structure, as a table with a row for each individual

static bool is_drawn(const Structure *structure, const GArray *meanings, size_t node) {
  FOR_EACH_VALUE (const PredicateMeaning, meaning, meanings)
    if (meaning->role == ROLE_VALUE &&
        structure_get1(structure, meaning->predicate, node) != KLEENE_FALSE)
      return false;
  return true;
}

static void append_targets(const Structure *structure, const PredicateMeaning *link, size_t node,
                           GString *cell) {
  const char *separator = link->name;
  for (size_t target = 0; target < structure_node_count(structure); target++) {
    const Kleene value = link->role == ROLE_LINK
                             ? structure_get2(structure, link->predicate, node, target)
                             : kleene_and(structure_get1(structure, link->predicate, node),
                                          structure_get1(structure, link->target, target));
    if (value == KLEENE_FALSE)
      continue;
    const bool first = separator == link->name;
    g_string_append_printf(cell, "%s%s%su%zu%s", first && cell->len ? " " : "", separator,
                           first ? "=" : "", target + 1, value == KLEENE_HALF ? "?" : "");
    separator = ",";
  }
}

// With two heaps a node belongs to one side, although the sides share some predicates.
static bool is_on_other_side(const Structure *structure, const GArray *meanings, size_t node,
                             size_t side) {
  FOR_EACH_VALUE (const PredicateMeaning, meaning, meanings)
    if (meaning->role == ROLE_ON_SIDE && meaning->side == side)
      return structure_get1(structure, meaning->predicate, node) == KLEENE_FALSE;
  return false;
}

// The variables and fields of one side at a node; for SIDE_COUNT, the brands.
static char *cell_text(const Structure *structure, const GArray *meanings, size_t node,
                       size_t side) {
  if (is_on_other_side(structure, meanings, node, side))
    return g_strdup("");
  GString *cell = g_string_new(NULL);
  for (int links = 0; links <= 1; links++)
    FOR_EACH_VALUE (const PredicateMeaning, meaning, meanings) {
      const PredicateRole role = meaning->role;
      const bool is_link = role == ROLE_LINK || role == ROLE_PIN_LINK || role == ROLE_PARTNER;
      const size_t column =
          role == ROLE_BRAND || role == ROLE_PARTNER ? SIDE_COUNT : (size_t)meaning->side;
      if (column != side || is_link != links || role == ROLE_REACH || role == ROLE_VALUE ||
          role == ROLE_ON_SIDE)
        continue;
      if (role == ROLE_PARTNER)
        append_targets(structure,
                       &(PredicateMeaning){meaning->predicate, ROLE_LINK, .name = "partner"}, node,
                       cell);
      else if (is_link)
        append_targets(structure, meaning, node, cell);
      else if (structure_get1(structure, meaning->predicate, node) == KLEENE_TRUE)
        g_string_append_printf(cell, "%s[%s%s]", cell->len ? " " : "",
                               role == ROLE_HOLDS ? "holds " : "", meaning->name);
    }
  return g_string_free(cell, false);
}

static void append_structure(const Proof *proof, const char *indent, GString *out) {
  const Structure *structure = proof->alarm->witness;
  const SubtypeClaim *claim = proof->model->problem->claim;
  g_autoptr(GArray) meanings = proof_meanings(proof, proof->alarm->edge->source);
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  const size_t first = interface_first_side(claim->interface);
  g_ptr_array_add(cells, g_strdup("node"));
  for (size_t side = first; side <= SIDE_COUNT; side++)
    g_ptr_array_add(cells,
                    g_strdup(side < SIDE_COUNT ? claim->interface->classes[side]->name : ""));
  const size_t columns = cells->len;
  for (size_t node = 0; node < structure_node_count(structure); node++) {
    if (!is_drawn(structure, meanings, node))
      continue;
    g_ptr_array_add(cells, g_strdup_printf("u%zu%s", node + 1,
                                           structure_is_summary(structure, node) ? "+" : ""));
    for (size_t side = first; side <= SIDE_COUNT; side++)
      g_ptr_array_add(cells, cell_text(structure, meanings, node, side));
  }
  if (cells->len == columns)
    return;

  g_string_append_printf(
      out,
      "\n%sThe abstract structure there (+ is one or more nodes, ? a pointer that may exist):\n",
      indent);
  g_autofree char *deeper = g_strconcat(indent, "  ", NULL);
  table_format(cells, columns, 2, deeper, out);
}

static void append_numbers(const Proof *proof, const char *indent, GString *out) {
  const Structure *structure = proof->alarm->witness;
  g_auto(GStrv) ints = proof_int_names(proof, proof->alarm->edge->source);
  g_auto(GStrv) nodes = g_new0(char *, structure_node_count(structure) + 1);
  for (size_t node = 0; node < structure_node_count(structure); node++)
    nodes[node] = g_strdup_printf("u%zu", node + 1);
  g_autofree char *numbers = numbers_to_string(
      structure, (NumbersStyle){"=", NULL, (const char *const *)nodes, (const char *const *)ints});
  if (numbers)
    g_string_append_printf(out, "\n%sThe numbers there (|u| is how many nodes u stands for): %s\n",
                           indent, numbers);
}

// ---- Advice

static bool computes(const Routine *routine, const Statement *statement) {
  return statement->kind == STATEMENT_ARITHMETIC ||
         (statement->kind == STATEMENT_BRANCH &&
          routine_sort(routine, statement, &statement->left) == SORT_COUNT);
}

static const char *advice(const Proof *proof) {
  const CallCase *culprit = proof->culprit;
  if (proof->status == PROOF_MAY_NOT_END)
    return "the prover sees that a loop ends if it keeps step with a loop of the reference, or if "
           "its cursor keeps coming to nodes that it has not been at, or if an int in its test "
           "keeps coming nearer to the bound. All else holds for the runs that end.";
  // C has no lines with which to help a proof.
  if (program_has_layouts(proof->model->problem->program) &&
      (proof->status != PROOF_TOO_LARGE || proof->model->problem->interface->is_alone))
    return "doc/c.md lists what can be proved. --method narrows the claim to some operations.";
  if (proof->status == PROOF_UNMODELLED)
    return "doc/reach.md lists what the prover models. `tvla3 test` covers the whole language.";
  if (proof->status == PROOF_NO_EXIT)
    return "look for a require that no state meets, or for a fault or an endless loop in the "
           "supertype.";
  if (proof->status == PROOF_TOO_LARGE)
    return "a higher --max-structures, or loops that visit the nodes in the same order on both "
           "sides. --stats names what grows.";
  if (proof->status != PROOF_ALARM || !culprit)
    return NULL;
  if (call_case_has(culprit, computes))
    return "the prover follows linear relations between ints and numbers of nodes, and other "
           "arithmetic that both sides do alike. A test on the pointers may do instead of one on a "
           "count.";
  if (proof->alarm_kind == ALARM_BAD_POINTER)
    return "if the node exists because the structure always has some least size, a %brand on the "
           "nodes that must exist keeps them out of a summary node.";
  if (call_case_has(culprit, statement_relinks_in_loop))
    return "loops that change the same nodes in the same order on both sides.";
  if (correspondence_is_empty(proof->correspondence))
    return "%field lines that say which fields correspond.";
  return "a %brand that keeps apart the nodes that matter here. A real bug may also lie in an "
         "earlier call that left a field stale: --trace shows the path.";
}

static void format_json(const Proof *proof, const Location locations[SIDE_COUNT], GString *json) {
  static const char *const causes[] = {
      [PROOF_ALARM] = "alarm",     [PROOF_UNMODELLED] = "unmodelled",
      [PROOF_NO_EXIT] = "no-exit", [PROOF_MAY_NOT_END] = "termination",
      [PROOF_TOO_LARGE] = "limit", [PROOF_STOPPED] = "stopped"};
  json_begin_object(json, "unknown");
  json_string(json, "cause", causes[proof->status]);
  json_string(json, "reason", proof->reason);
  json_string(json, "method", proof->culprit ? proof->culprit->name : NULL);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (locations[side].source)
      json_integer(json, side == SIDE_SUPER ? "super_line" : "sub_line", locations[side].line);
  json_string(json, "advice", advice(proof));
  json_end_object(json);
}

void report_failed_proof(const Proof *proof, const char *indent, Report *report) {
  GString *out = report->text;
  Location locations[SIDE_COUNT] = {{0}, {0}};
  g_autofree char *headline =
      g_strdup_printf("Not proved%s%s: %s.", proof->culprit ? ", in " : "",
                      proof->culprit ? proof->culprit->name : "", proof->reason);
  wrap_text(out, headline, strlen(indent), REPORT_WIDTH);
  if (proof->status == PROOF_MAY_NOT_END) {
    locations[proof->loop_side] = proof->loop;
    append_line(proof, proof->loop_side, proof->loop, indent, out);
  }
  if (proof->alarm) {
    last_locations(proof, locations);
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      append_line(proof, side, locations[side], indent, out);
    if (proof->status == PROOF_ALARM) {
      append_structure(proof, indent, out);
      append_numbers(proof, indent, out);
    }
    if (report->options.trace)
      append_path(proof, indent, out);
  }
  g_autofree char *help =
      advice(proof) ? g_strconcat("What might help: ", advice(proof), NULL) : NULL;
  if (help) {
    g_string_append_c(out, '\n');
    wrap_text(out, help, strlen(indent), REPORT_WIDTH);
  }
  format_json(proof, locations, report->json);
}
