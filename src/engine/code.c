// Compiles the constraints and the actions of an analysis.
#include "engine/code.h"

#include "base/each.h"
#include "engine/arithmetic.h"
#include "engine/focus.h"

static void free_plan(void *plan) {
  focus_plan_free(plan);
}

static void action_code_free(void *data) {
  ActionCode *code = data;
  g_ptr_array_unref(code->focus);
  g_free(code->candidates);
  g_free(code->counted);
  g_free(code->messages);
  g_free(code->updates);
  g_free(code);
}

Code *code_new(const Analysis *analysis) {
  const Settings *settings = &analysis->settings;
  Code *code = g_new(Code, 1);
  *code = (Code){
      .analysis = analysis,
      .kernel = kernel_best(),
      .compiler = compiler_new(analysis->vocabulary),
      .join = {settings->join, naming_new(analysis->vocabulary, settings->three_way_blur),
               thresholds_new(analysis)},
      .focus_plans = g_hash_table_new_full(NULL, NULL, NULL, free_plan),
      .actions = g_hash_table_new_full(NULL, NULL, NULL, action_code_free),
  };
  code->rules = rules_new(code->compiler, analysis->constraints);
  return code;
}

void code_free(Code *code) {
  g_hash_table_unref(code->actions);
  g_hash_table_unref(code->focus_plans);
  naming_free((CanonicalNaming *)code->join.naming);
  g_array_unref(code->join.thresholds);
  rules_free(code->rules);
  compiler_free(code->compiler);
  g_free(code);
}

static GPtrArray *plan_focus(Code *code, const Action *action) {
  const Analysis *analysis = code->analysis;
  GPtrArray *plans = g_ptr_array_new();
  for (size_t i = 0; analysis->settings.focus && i < action->focus->len; i++) {
    void *formula = action->focus->pdata[i];
    FocusPlan *plan = g_hash_table_lookup(code->focus_plans, formula);
    if (!plan) {
      plan = focus_plan_new(analysis->vocabulary, formula, &analysis->settings);
      g_hash_table_insert(code->focus_plans, formula, plan);
    }
    g_ptr_array_add(plans, plan);
  }
  return plans;
}

// The variables after those of the frame are existential, so the search for assignments never
// enters a dead end.
static Output compile_possible(Compiler *compiler, const Formula *precondition, Frame frame) {
  Test test = test_plane(precondition, PLANE_MAY);
  return circuit_output(compiler_circuit(compiler),
                        compile_tests(compiler, &test, 1, &frame, PLANE_MAY));
}

static void compile_precondition(Compiler *compiler, const Formula *precondition,
                                 ActionCode *code) {
  code->variable_count = precondition->free_count;
  code->candidates = g_new(Output, code->variable_count);
  for (size_t i = 0; i < code->variable_count; i++)
    code->candidates[i] = compile_possible(
        compiler, precondition, (Frame){precondition->free, i, precondition->free + i, 1});
  code->enabled = code->variable_count ? code->candidates[0]
                                       : compile_possible(compiler, precondition, (Frame){0});
  // A frame with all variables fixed makes sure that the evaluator has their levels.
  compile_tests(compiler, NULL, 0, &(Frame){precondition->free, code->variable_count, NULL, 0},
                PLANE_MAY);
}

static MessageCode compile_message(Compiler *compiler, const Message *message, Frame frame) {
  bool only_true = g_str_has_prefix(message->text, "1:");
  bool only_false = g_str_has_prefix(message->text, "0:");
  if (message->late)
    frame = (Frame){0};
  return (MessageCode){
      message,
      compile_formula(compiler, message->condition, &frame),
      {[KLEENE_FALSE] = only_false,
       [KLEENE_HALF] = !only_true && !only_false,
       [KLEENE_TRUE] = !only_false},
      only_true || only_false,
  };
}

static NodeFilter compile_filter(Compiler *compiler, const Formula *formula,
                                 const Formula *precondition, Frame frame) {
  if (!formula)
    return (NodeFilter){0};
  for (size_t i = 0; i < formula->free_count && frame.arity == 0; i++)
    if (!precondition || !formula_has_free(precondition, formula->free[i])) {
      frame.arguments = &formula->free[i];
      frame.arity = 1;
    }
  return (NodeFilter){true, frame.arity == 1, compile_formula(compiler, formula, &frame)};
}

// Whether it is p(v) = p(v).
static bool changes_nothing(const Update *update, size_t arity) {
  const Formula *value = update->value;
  if (value->kind != FORMULA_ATOM || value->predicate != update->predicate ||
      value->free_count != arity)
    return false;
  return arity == 0 || memcmp(value->variables, update->arguments, arity * sizeof(Variable)) == 0;
}

static void compile_updates(Code *code, ActionCode *compiled, Frame frame) {
  const GPtrArray *updates = compiled->action->updates;
  compiled->updates = g_new(UpdateCode, updates->len);
  FOR_EACH (const Update, update, updates) {
    frame.arguments = update->arguments;
    frame.arity = vocabulary_at(code->analysis->vocabulary, update->predicate)->arity;
    if (!changes_nothing(update, frame.arity))
      compiled->updates[compiled->update_count++] =
          (UpdateCode){update->predicate, compile_formula(code->compiler, update->value, &frame)};
  }
}

static void compile_counts(Compiler *compiler, ActionCode *compiled, Frame frame) {
  const Action *action = compiled->action;
  compiled->counted = g_new0(NodeFilter, action->statements->len);
  FOR_EACH_VALUE (const NumericStatement, statement, action->statements)
    if (statement->kind == NUMERIC_COUNT)
      compiled->counted[statement_index] =
          compile_filter(compiler, statement->members, action->precondition, frame);
}

static ActionCode *compile_action(Code *code, const Action *action) {
  Compiler *compiler = code->compiler;
  const Formula *precondition = action->precondition;
  ActionCode *compiled = g_new0(ActionCode, 1);
  compiled->action = action;
  compiled->focus = plan_focus(code, action);
  Frame frame = {0};
  if (precondition) {
    compile_precondition(compiler, precondition, compiled);
    frame = (Frame){.fixed = precondition->free, .fixed_count = precondition->free_count};
  }
  if (action->statements)
    compile_counts(compiler, compiled, frame);
  compiled->messages = g_new(MessageCode, action->messages->len);
  for (size_t i = 0; i < action->messages->len; i++) {
    const Message *message = action->messages->pdata[i];
    compiled->messages[i] = compile_message(compiler, message, frame);
    compiled->has_messages[message->late] = true;
  }
  compiled->new_nodes = compile_filter(compiler, action->new_formula, precondition, frame);
  compiled->clones = compile_filter(compiler, action->clone_formula, precondition, frame);
  compiled->retained = compile_filter(compiler, action->retain_formula, precondition, frame);
  compile_updates(code, compiled, frame);
  compiled->is_skip = compiled->focus->len == 0 && !precondition && action->messages->len == 0 &&
                      !action->new_formula && !action->clone_formula && !action->retain_formula &&
                      compiled->update_count == 0 && !action->statements;
  return compiled;
}

const ActionCode *code_of_action(Code *code, const Action *action) {
  ActionCode *compiled = g_hash_table_lookup(code->actions, action);
  if (!compiled) {
    compiled = compile_action(code, action);
    g_hash_table_insert(code->actions, (Action *)action, compiled);
  }
  return compiled;
}
