// The actions of a script, and the alarms that their messages stand for.
#include "prove/script_private.h"

#include "tvp/classic/tvp_write.h"

#include <string.h>

static GArray *alarms_of(Script *script, const Action *action) {
  GArray *alarms = g_hash_table_lookup(script->alarms, action);
  if (!alarms) {
    alarms = g_array_new(false, false, sizeof(Alarm));
    g_hash_table_insert(script->alarms, (gpointer)action, alarms);
  }
  return alarms;
}

Alarm script_read_alarm(const Script *script, const Action *action, const Message *message) {
  const GArray *alarms = g_hash_table_lookup(script->alarms, action);
  guint position = 0;
  g_ptr_array_find(action->messages, message, &position);
  const Alarm alarm = alarms && position < alarms->len ? g_array_index(alarms, Alarm, position)
                                                       : (Alarm){ALARM_LOST_TRACK, NULL};
  return (Alarm){alarm.kind, alarm.text ? alarm.text : message->text};
}

Point script_call(Script *script, Point from, const Template *call, const AlarmKind *kinds,
                  size_t count) {
  const Action *action = library_call(script->library, call);
  GArray *alarms = count ? alarms_of(script, action) : NULL;
  while (alarms && alarms->len < count)
    g_array_append_vals(alarms, &(Alarm){kinds[alarms->len], NULL}, 1);
  return script_edge(script, from, action, RANK_STAYS, NULL);
}

// ---- Drafts

Action *script_draft(Script *script, const char *title) {
  Action *draft = action_new(library_location(script->library));
  draft->title = g_strdup(title);
  g_hash_table_add(script->drafts, draft);
  return draft;
}

void script_add_clauses(Script *script, Action *draft, const Template *clauses) {
  library_add_clauses(script->library, draft, clauses);
}

void script_omit_checks(Script *script) {
  script->omits_checks = true;
}

void script_add_check(Script *script, Action *draft, const Formula *bad, Alarm alarm) {
  if (script->omits_checks)
    return;
  alarm.text = script_text(script, "%s", alarm.text);
  GArray *alarms = alarms_of(script, draft);
  while (alarms->len < draft->messages->len)
    g_array_append_vals(alarms, &(Alarm){ALARM_LOST_TRACK, NULL}, 1);
  g_array_append_val(alarms, alarm);
  CLAUSES(script, draft, "%message @1 -> $2 + $3", bad,
          alarm.kind == ALARM_UNMODELLED ? "not modelled: " : "", alarm.text);
}

static void put(GString *key, const void *bytes, size_t count) {
  g_string_append_len(key, (const char *)&count, sizeof count);
  if (count)
    g_string_append_len(key, bytes, (gssize)count);
}

// All that an action consists of, as bytes. Equal formulas are one pointer.
static GBytes *fingerprint(const Script *script, const Action *action) {
  GString *key = g_string_new(NULL);
  const size_t counts[] = {action->messages->len, action->updates->len};
  const Formula *const formulas[] = {action->precondition, action->new_formula,
                                     action->clone_formula, action->retain_formula};
  put(key, counts, sizeof counts);
  put(key, formulas, sizeof formulas);
  put(key, action->title, action->title ? strlen(action->title) : 0);
  put(key, action->focus->pdata, action->focus->len * sizeof(gpointer));
  FOR_EACH (const Message, message, action->messages) {
    const size_t parts[] = {GPOINTER_TO_SIZE(message->condition),
                            script_read_alarm(script, action, message).kind};
    put(key, parts, sizeof parts);
    put(key, message->text, strlen(message->text));
  }
  FOR_EACH (const Update, update, action->updates) {
    const size_t parts[] = {update->predicate, GPOINTER_TO_SIZE(update->value)};
    put(key, parts, sizeof parts);
    put(key, update->arguments,
        vocabulary_at(script_vocabulary(script), update->predicate)->arity * sizeof(Variable));
  }
  if (action->statements)
    tvp_write_numbers(script_vocabulary(script), action, key);
  return g_string_free_to_bytes(key);
}

// An action is named for the first word of its title.
static void enter_action(Script *script, Action *action) {
  if (!action->title) {
    GString *title = g_string_new("ints: ");
    tvp_write_numbers(script_vocabulary(script), action, title);
    action->title = g_string_free(title, false);
  }
  g_autofree char *name = g_strdup_printf("%.*s_%u()", (int)strspn(action->title, G_CSET_a_2_z),
                                          action->title, g_hash_table_size(script->own_actions));
  g_hash_table_steal(script->drafts, action);
  analysis_take_action(script->analysis, action, name);
}

static void discard(Script *script, Action *draft) {
  g_hash_table_remove(script->alarms, draft);
  g_hash_table_remove(script->drafts, draft);
}

// The engine compiles each action once, so it pays to share them.
const Action *script_adopt(Script *script, Action *draft) {
  g_autoptr(GBytes) key = fingerprint(script, draft);
  const Action *known = g_hash_table_lookup(script->own_actions, key);
  if (known) {
    discard(script, draft);
    return known;
  }
  g_hash_table_insert(script->own_actions, g_steal_pointer(&key), draft);
  enter_action(script, draft);
  return draft;
}

static bool is_blank(const Action *action) {
  return !action->focus->len && !action->precondition && !action->statements &&
         !action->messages->len && !action->new_formula && !action->clone_formula &&
         !action->updates->len && !action->retain_formula;
}

Point script_take_ranked(Script *script, Point from, Action *draft, RankChange change,
                         const char *rank) {
  if (change != RANK_STAYS || !is_blank(draft))
    return script_edge(script, from, script_adopt(script, draft), change, rank);
  discard(script, draft);
  return from;
}

Point script_take(Script *script, Point from, Action *draft) {
  return script_take_ranked(script, from, draft, RANK_STAYS, NULL);
}

// ---- Actions in one piece

Point script_action(Script *script, Point from, const char *title, const Template *clauses) {
  Action *draft = script_draft(script, title);
  script_add_clauses(script, draft, clauses);
  return script_take(script, from, draft);
}

Point script_assume(Script *script, Point from, const char *title, const Formula *formula) {
  return ACTION(script, from, title, "%p @1", formula);
}

Point script_check(Script *script, Point from, const Formula *bad, Alarm alarm) {
  Action *draft = script_draft(script, "check");
  script_add_check(script, draft, bad, alarm);
  return script_take(script, from, draft);
}

void script_alarm(Script *script, Point from, Alarm alarm) {
  script_check(script, from, script_constant(script, KLEENE_TRUE), alarm);
}

void script_unmodelled(Script *script, Point from, const char *construct) {
  script_alarm(script, from, (Alarm){ALARM_UNMODELLED, construct});
}
