#include "prove/script.h"

typedef struct ScriptPoint {
  const char *name;
  ProgramPoint place;
  bool landmark;
  Point parent;    // the named Point whose statement it is inside
  size_t children; // how many are inside this one
  size_t edges;    // that leave it
  Point skips_to;  // the target of its last Skip, or NO_POINT
} ScriptPoint;

typedef struct Arc {
  Point from;
  Point to;
  const char *action; // NULL for a Skip
} Arc;

typedef struct ScriptSet {
  const char *name;
  GPtrArray *members;
} ScriptSet;

struct Script {
  GStringChunk *strings;
  GArray *sets; // ScriptSet
  GString *macros;
  GString *declarations;
  GString *includes;
  GString *actions;
  GString *graph;
  GArray *nodes;       // ScriptPoint, by Point
  GArray *arcs;        // Arc
  GHashTable *by_name; // name -> Point + 1
  GHashTable *written; // text of an action -> its call
  GHashTable *alarms;  // name of an action -> Alarms, by message
};

Script *script_new(void) {
  Script *script = g_new(Script, 1);
  *script = (Script){.strings = g_string_chunk_new(1 << 16),
                     .sets = g_array_new(false, false, sizeof(ScriptSet)),
                     .macros = g_string_new(NULL),
                     .declarations = g_string_new(NULL),
                     .includes = g_string_new(NULL),
                     .actions = g_string_new(NULL),
                     .graph = g_string_new(NULL),
                     .nodes = g_array_new(false, false, sizeof(ScriptPoint)),
                     .arcs = g_array_new(false, false, sizeof(Arc)),
                     .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                     .written = g_hash_table_new(g_str_hash, g_str_equal),
                     .alarms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                     (GDestroyNotify)g_array_unref)};
  return script;
}

void script_free(Script *script) {
  g_string_chunk_free(script->strings);
  FOR_EACH_VALUE (const ScriptSet, set, script->sets)
    g_ptr_array_unref(set->members);
  g_array_unref(script->sets);
  g_string_free(script->macros, true);
  g_string_free(script->declarations, true);
  g_string_free(script->includes, true);
  g_string_free(script->actions, true);
  g_string_free(script->graph, true);
  g_array_unref(script->nodes);
  g_array_unref(script->arcs);
  g_hash_table_unref(script->by_name);
  g_hash_table_unref(script->written);
  g_hash_table_unref(script->alarms);
  g_free(script);
}

// ---- Text

G_GNUC_PRINTF(2, 0)
static const char *format_list(Script *script, const char *format, va_list arguments) {
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  return g_string_chunk_insert(script->strings, text);
}

// Declares `text`: the formatted arguments of the function that this stands in.
#define FORMAT_ARGUMENTS(script, format)                                                           \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  const char *text = format_list(script, format, arguments);                                       \
  va_end(arguments)

const char *script_text(Script *script, const char *format, ...) {
  FORMAT_ARGUMENTS(script, format);
  return text;
}

const char *script_or(Script *script, const char *so_far, const char *format, ...) {
  FORMAT_ARGUMENTS(script, format);
  return so_far ? script_text(script, "%s | %s", so_far, text) : text;
}

const char *script_and(Script *script, const char *so_far, const char *format, ...) {
  FORMAT_ARGUMENTS(script, format);
  return so_far ? script_text(script, "%s & %s", so_far, text) : text;
}

const char *script_any(Script *script, const char *disjunction) {
  return disjunction ? script_text(script, "(%s)", disjunction) : "0";
}

const char *script_all(Script *script, const char *conjunction) {
  return conjunction ? script_text(script, "(%s)", conjunction) : "1";
}

const char *script_list(Script *script, const char *so_far, const char *member) {
  return so_far ? script_text(script, "%s, %s", so_far, member) : script_text(script, "%s", member);
}

void script_declare(Script *script, const char *format, ...) {
  FORMAT_ARGUMENTS(script, format);
  g_string_append_printf(script->declarations, "%s\n", text);
}

void script_include_actions(Script *script, const char *format, ...) {
  FORMAT_ARGUMENTS(script, format);
  g_string_append_printf(script->includes, "%s\n", text);
}

static GPtrArray *members_of(Script *script, const char *name) {
  FOR_EACH_VALUE (const ScriptSet, set, script->sets)
    if (g_str_equal(set->name, name))
      return set->members;
  const ScriptSet added = {script_text(script, "%s", name), g_ptr_array_new()};
  g_array_append_val(script->sets, added);
  return added.members;
}

void script_set(Script *script, const char *name, const char *member) {
  GPtrArray *members = members_of(script, name);
  if (member && !g_ptr_array_find_with_equal_func(members, member, g_str_equal, NULL))
    g_ptr_array_add(members, (gpointer)script_text(script, "%s", member));
}

void script_define(Script *script, const char *format, ...) {
  FORMAT_ARGUMENTS(script, format);
  g_string_append_printf(script->macros, "#define %s\n", text);
}

// ---- The graph

static ScriptPoint *node_at(const Script *script, Point point) {
  return &g_array_index(script->nodes, ScriptPoint, point);
}

Point script_point(Script *script, ProgramPoint place, const char *name) {
  const Point point = script->nodes->len;
  const char *unique = script_text(script, "%s", name);
  while (g_hash_table_contains(script->by_name, unique))
    unique = script_text(script, "%s_", unique);
  const ScriptPoint node = {.name = unique, .place = place, .parent = point, .skips_to = NO_POINT};
  g_array_append_val(script->nodes, node);
  g_hash_table_insert(script->by_name, (gpointer)unique, GSIZE_TO_POINTER(point + 1));
  return point;
}

Point script_landmark(Script *script, ProgramPoint place, const char *name) {
  const Point point = script_point(script, place, name);
  node_at(script, point)->landmark = true;
  return point;
}

Point script_meeting(Script *script, Point near) {
  const Point parent = node_at(script, near)->parent;
  ScriptPoint *outer = node_at(script, parent);
  ProgramPoint place = outer->place;
  place.minor = true;
  const Point point =
      script_point(script, place, script_text(script, "%s.%zu", outer->name, ++outer->children));
  node_at(script, point)->parent = parent;
  return point;
}

static void add_arc(Script *script, Point from, Point to, const char *action) {
  const Arc arc = {from, to, action};
  g_array_append_val(script->arcs, arc);
  node_at(script, from)->edges++;
  if (!action)
    node_at(script, from)->skips_to = to;
}

void script_link(Script *script, Point from, Point to) {
  if (from != NO_POINT && to != NO_POINT)
    add_arc(script, from, to, NULL);
}

Point script_call(Script *script, Point from, const char *format, ...) {
  FORMAT_ARGUMENTS(script, format);
  const Point to = script_meeting(script, from);
  add_arc(script, from, to, text);
  return to;
}

// An action is named for the first word of its title.
Point script_action(Script *script, Point from, const char *title, const char *body) {
  const char *text = script_text(script, "%%t \"%s\"\n  %s", title, body);
  const char *call = g_hash_table_lookup(script->written, text);
  if (!call) {
    const int letters = (int)strspn(title, G_CSET_a_2_z);
    call = script_text(script, "%.*s_%u()", letters, title, g_hash_table_size(script->written) + 1);
    g_hash_table_insert(script->written, (gpointer)text, (gpointer)call);
    g_string_append_printf(script->actions, "%%action %s { %s\n}\n", call, text);
  }
  return script_call(script, from, "%s", call);
}

Point script_update(Script *script, Point from, const char *title, const char *updates) {
  return script_action(script, from, title, script_text(script, "{ %s REBRAND }", updates));
}

Point script_numbers(Script *script, Point from, const char *statements) {
  if (!statements)
    return from;
  return script_action(script, from, script_text(script, "ints: %s", statements),
                       script_text(script, "%%numbers { %s }", statements));
}

Point script_assume(Script *script, Point from, const char *title, const char *formula) {
  return script_action(script, from, title, script_text(script, "%%p %s", formula));
}

// ---- Alarms

// A call is the name of an action, and then its arguments.
static char *action_name(const char *call) {
  return g_strndup(call, strcspn(call, "("));
}

static GArray *new_alarms(Script *script, const char *call) {
  GArray *alarms = g_array_new(false, false, sizeof(Alarm));
  g_hash_table_replace(script->alarms, action_name(call), alarms);
  return alarms;
}

Point script_checks(Script *script, Point from, const char *title, const char *focus,
                    const ScriptCheck *checks, size_t count) {
  const char *body = focus;
  for (size_t i = 0; i < count; i++) {
    g_autofree char *quotable = g_strdelimit(g_strdup(checks[i].alarm.text), "\"\\\n", ' ');
    body = script_text(script, "%s%s%%message (%s)\n    -> \"%s%s\"", body, *body ? "\n  " : "",
                       checks[i].bad,
                       checks[i].alarm.kind == ALARM_UNMODELLED ? "not modelled: " : "", quotable);
  }
  const Point to = script_action(script, from, title, body);
  GArray *alarms =
      new_alarms(script, g_array_index(script->arcs, Arc, script->arcs->len - 1).action);
  for (size_t i = 0; i < count; i++) {
    const Alarm alarm = {checks[i].alarm.kind, script_text(script, "%s", checks[i].alarm.text)};
    g_array_append_val(alarms, alarm);
  }
  return to;
}

Point script_check(Script *script, Point from, const char *bad, AlarmKind kind, const char *text) {
  return script_checks(script, from, "check", "", &(ScriptCheck){bad, {kind, text}}, 1);
}

void script_alarm(Script *script, Point from, Alarm alarm) {
  script_check(script, from, "1", alarm.kind, alarm.text);
}

void script_unmodelled(Script *script, Point from, const char *construct) {
  script_check(script, from, "1", ALARM_UNMODELLED, construct);
}

void script_library_alarms(Script *script, const char *action, const AlarmKind *kinds,
                           size_t count) {
  GArray *alarms = new_alarms(script, action);
  for (size_t i = 0; i < count; i++)
    g_array_append_vals(alarms, &(Alarm){kinds[i], NULL}, 1);
}

Alarm script_read_alarm(const Script *script, const Action *action, const Message *message) {
  g_autofree char *name = action_name(action->name);
  const GArray *alarms = g_hash_table_lookup(script->alarms, name);
  guint position = 0;
  g_ptr_array_find(action->messages, message, &position);
  const Alarm alarm = alarms && position < alarms->len ? g_array_index(alarms, Alarm, position)
                                                       : (Alarm){ALARM_LOST_TRACK, NULL};
  return (Alarm){alarm.kind, alarm.text ? alarm.text : message->text};
}

// ---- Printing

static bool only_skips(const ScriptPoint *node) {
  return node->edges == 1 && node->skips_to != NO_POINT && !node->landmark;
}

// Where the Skips from a Point lead. On a cycle of them, one Point becomes a landmark and stays.
static Point resolve(Script *script, Point point) {
  for (size_t steps = 0; only_skips(node_at(script, point)); steps++) {
    if (steps > script->nodes->len)
      node_at(script, point)->landmark = true;
    else
      point = node_at(script, point)->skips_to;
  }
  return point;
}

static void comment_on(Script *script, const ProgramPoint *place, const ProgramPoint **previous) {
  if (place->call_case && (!*previous || place->call_case != (*previous)->call_case))
    g_string_append_printf(script->graph, "\n// ---- %s\n", place->call_case->name);
  const Statement *at = place->kind == POINT_BODY ? place->at[place->turn] : NULL;
  const Statement *before =
      *previous && (*previous)->kind == POINT_BODY && (*previous)->turn == place->turn
          ? (*previous)->at[place->turn]
          : NULL;
  *previous = place;
  if (!at || !at->location.source || (before && before->location.line == at->location.line))
    return;
  // Without these characters a comment cannot be taken for a directive, or go on to the next line.
  g_autofree char *line = g_strdelimit(g_strstrip(location_line_text(at->location)), "@\\", ' ');
  g_string_append_printf(script->graph, "// side %s, line %u: %.100s\n", side_letter(place->turn),
                         at->location.line, g_str_is_ascii(line) ? line : "");
}

static void prepend_sets_and_macros(Script *script) {
  g_autoptr(GString) head = g_string_new(NULL);
  FOR_EACH_VALUE (const ScriptSet, set, script->sets) {
    g_string_append_printf(head, "%%s %s {", set->name);
    FOR_EACH (const char, member, set->members)
      g_string_append_printf(head, "%s%s", member_index ? ", " : "", member);
    g_string_append(head, "}\n");
  }
  g_string_append(head, script->macros->str);
  g_string_prepend(script->declarations, head->str);
}

void script_finish(Script *script) {
  prepend_sets_and_macros(script);
  g_string_append_printf(script->declarations, "\n%%%%\n\n%s\n%s", script->includes->str,
                         script->actions->str);
  node_at(script, 0)->landmark = true;
  FOR_EACH_VALUE (Arc, arc, script->arcs)
    arc->to = resolve(script, arc->to);
  g_string_append(script->graph, "\n%%\n\n");
  const ProgramPoint *previous = NULL;
  FOR_EACH_VALUE (const Arc, arc, script->arcs) {
    const ScriptPoint *from = node_at(script, arc->from);
    if (only_skips(from))
      continue;
    comment_on(script, &from->place, &previous);
    g_string_append_printf(script->graph, "%s %s %s\n", from->name,
                           arc->action ? arc->action : "Skip()", node_at(script, arc->to)->name);
  }
}

const char *script_definitions(const Script *script) {
  return script->declarations->str;
}

const char *script_graph(const Script *script) {
  return script->graph->str;
}

const char *script_name(const Script *script, Point point) {
  return node_at(script, point)->name;
}

ProgramPoint script_place(const Script *script, const char *name) {
  return node_at(script, GPOINTER_TO_SIZE(g_hash_table_lookup(script->by_name, name)) - 1)->place;
}
