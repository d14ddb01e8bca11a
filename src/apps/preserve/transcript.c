// Replays a run, without collecting garbage, and puts each crossing into words.
#include "apps/preserve/transcript.h"

#include "apps/preserve/divergence.h"
#include "run/describe.h"

#include <inttypes.h>

enum { MAX_ROWS = 10000, MAX_STEPS = 1 << 28 };

typedef struct TraceRecorder {
  Transcript *transcript;
  Lockstep *lockstep;
  const GArray *given;
  GHashTable *numbers[VERSION_COUNT]; // reference -> its number
  size_t nesting;
} TraceRecorder;

char *plain_value_text(TypedValue typed) {
  if (typed.kind == TYPE_BOOL)
    return g_strdup(typed.value ? "true" : "false");
  if (typed.kind != TYPE_INT && typed.value == 0)
    return g_strdup("null");
  return g_strdup_printf("%s%" PRId64, typed.kind == TYPE_DATA ? "d" : "", typed.value);
}

static const char *cell_type_name(const TraceRecorder *recorder, Version version, Value reference) {
  return heap_cell(recorder->lockstep->execution[version]->heap, reference)->record->name;
}

// For a cell that has not crossed, such as "the Shop".
static char *value_text(const TraceRecorder *recorder, Version version, TypedValue typed) {
  if (typed.kind == TYPE_EXCEPTION)
    return g_strdup(program_exception(recorder->transcript->revision->program, typed.value)->name);
  if (!kind_is_reference(typed.kind) || typed.value == 0)
    return plain_value_text(typed);
  const char *type = cell_type_name(recorder, version, typed.value);
  const gsize number = GPOINTER_TO_SIZE(
      g_hash_table_lookup(recorder->numbers[version], GSIZE_TO_POINTER(typed.value)));
  return number ? g_strdup_printf("%s#%zu", type, number) : g_strdup_printf("the %s", type);
}

static void number_cells(TraceRecorder *recorder, Version version) {
  const Crossing *crossing = &recorder->lockstep->last[version];
  GHashTable *numbers = recorder->numbers[version];
  for (size_t i = 0; i < crossing->value_count; i++) {
    const TypedValue typed = execution_value(recorder->lockstep->execution[version], crossing, i);
    gpointer key = GSIZE_TO_POINTER(typed.value);
    if (kind_is_reference(typed.kind) && key && !g_hash_table_contains(numbers, key))
      g_hash_table_insert(numbers, key, GSIZE_TO_POINTER(g_hash_table_size(numbers) + 1));
  }
}

static char *call_text(const Function *method, const GPtrArray *values) {
  GString *text = g_string_new(NULL);
  if (method->is_constructor)
    g_string_printf(text, "new %s(", (const char *)values->pdata[0]);
  else
    g_string_printf(text, "call %s.%s(", (const char *)values->pdata[0], method->name);
  for (guint i = 1; i < values->len; i++)
    g_string_append_printf(text, "%s%s", i > 1 ? ", " : "", (const char *)values->pdata[i]);
  return g_string_free(g_string_append_c(text, ')'), false);
}

static char *access_text(const Crossing *access, const TraceEntry *entry) {
  const char *const *values = (const char *const *)entry->values->pdata;
  g_autofree char *place = operand_exists(access->statement->index)
                               ? g_strdup_printf("%s[%s]", values[0], values[2])
                               : g_strdup_printf("%s.%s", values[0], entry->member);
  return access->kind == CROSSING_READ ? g_strdup_printf("read %s: %s", place, values[1])
                                       : g_strdup_printf("write %s = %s", place, values[1]);
}

static char *entry_text(const Execution *execution, const Crossing *crossing,
                        const TraceEntry *entry) {
  const char *const *values = (const char *const *)entry->values->pdata;
  switch (crossing->kind) {
  case CROSSING_CALL:
    return call_text(crossing->method, entry->values);
  case CROSSING_RETURN:
    return entry->values->len ? g_strdup_printf("return %s", values[0]) : g_strdup("return");
  case CROSSING_THROW:
    return g_strdup_printf("throw %s", values[0]);
  case CROSSING_READ:
  case CROSSING_WRITE:
    return access_text(crossing, entry);
  case CROSSING_FREE:
    return g_strdup_printf("free %s", values[0]);
  case CROSSING_CHOICE:
    return g_strdup_printf("choose_%s()",
                           type_name((Type){.kind = execution_choice_type(execution)}));
  case CROSSING_END:
    return g_strdup("end");
  default:
    return describe_ending(execution->revision->program, &execution->machine->ending,
                           (Type){.kind = TYPE_VOID}, NULL, NULL);
  }
}

static TraceEntry write_entry(const TraceRecorder *recorder, Version version) {
  const Execution *execution = recorder->lockstep->execution[version];
  const Crossing *crossing = &recorder->lockstep->last[version];
  TraceEntry entry = {.kind = crossing->kind,
                      .by_affected = crossing->by_affected,
                      .values = g_ptr_array_new_with_free_func(g_free)};
  if (crossing->statement)
    entry.location = crossing->statement->location;
  if (crossing->method)
    entry.member = crossing->method->name;
  else if (crossing->kind == CROSSING_READ || crossing->kind == CROSSING_WRITE)
    entry.member = crossing->statement->field ? crossing->statement->field->name : "length";
  for (size_t i = 0; i < crossing->value_count; i++)
    g_ptr_array_add(entry.values,
                    value_text(recorder, version, execution_value(execution, crossing, i)));
  entry.text = entry_text(execution, crossing, &entry);
  return entry;
}

static void row_clear(gpointer data) {
  TraceRow *row = data;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    g_ptr_array_unref(row->entry[version].values);
    g_free(row->entry[version].text);
  }
}

// A return is shown inside its call, like all else that the callee does.
static void note_row(TraceRecorder *recorder, size_t number, bool is_kept) {
  TraceRow row = {.number = number, .nesting = recorder->nesting};
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    number_cells(recorder, version);
    if (is_kept)
      row.entry[version] = write_entry(recorder, version);
  }
  if (is_kept)
    g_array_append_val(recorder->transcript->rows, row);
  const CrossingKind kind = recorder->lockstep->last[VERSION_BEFORE].kind;
  recorder->nesting += kind == CROSSING_CALL;
  recorder->nesting -= kind == CROSSING_RETURN || kind == CROSSING_THROW;
}

static bool choose_next(TraceRecorder *recorder) {
  Transcript *transcript = recorder->transcript;
  transcript->wanted = execution_choice_type(recorder->lockstep->execution[VERSION_BEFORE]);
  if (transcript->choices->len == recorder->given->len)
    return false;
  const TypedValue next = g_array_index(recorder->given, TypedValue, transcript->choices->len);
  if (next.kind != transcript->wanted)
    return false;
  g_array_append_val(transcript->choices, next);
  lockstep_choose(recorder->lockstep, next.value);
  return true;
}

// Keeps the rows from number `first` on, and returns how many there are in all.
static size_t play(TraceRecorder *recorder, size_t first, size_t length) {
  Transcript *transcript = recorder->transcript;
  g_array_set_size(transcript->choices, 0);
  g_clear_pointer(&recorder->lockstep, lockstep_free);
  recorder->lockstep = lockstep_new(transcript->revision);
  recorder->nesting = 0;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    g_hash_table_remove_all(recorder->numbers[version]);
    recorder->lockstep->execution[version]->origins = g_hash_table_new(NULL, NULL);
  }
  size_t count = 0;
  Stop stop = STOP_PAUSED;
  while (stop == STOP_PAUSED && count <= length && lockstep_steps(recorder->lockstep) < MAX_STEPS) {
    stop = lockstep_step(recorder->lockstep);
    if (stop != STOP_CHOICE || recorder->lockstep->last[VERSION_BEFORE].by_affected) {
      count++;
      note_row(recorder, count, count >= first);
    }
    stop = stop == STOP_CHOICE && choose_next(recorder) ? STOP_PAUSED : stop;
  }
  transcript->stop = stop;
  return count;
}

static Location origin_of(const TraceRecorder *recorder, Version version, Value cell) {
  const Statement *creation =
      g_hash_table_lookup(recorder->lockstep->execution[version]->origins, GSIZE_TO_POINTER(cell));
  return creation ? creation->location : (Location){0};
}

static bool is_request(CrossingKind kind) {
  return kind == CROSSING_CALL || kind == CROSSING_READ || kind == CROSSING_WRITE ||
         kind == CROSSING_FREE;
}

// The object that the new version turns to, or else the one that it leaves out, or else the caller.
static void find_reached(TraceRecorder *recorder) {
  Transcript *transcript = recorder->transcript;
  const Crossing *last = recorder->lockstep->last;
  const Version version =
      !is_request(last[VERSION_AFTER].kind) && is_request(last[VERSION_BEFORE].kind)
          ? VERSION_BEFORE
          : VERSION_AFTER;
  const Value party = last[version].party;
  transcript->reached = party ? value_text(recorder, version, (TypedValue){TYPE_REFERENCE, party})
                              : g_strdup("the caller of the entry method");
  transcript->reached_origin = origin_of(recorder, version, party);
  const TraceRow *row = &g_array_index(transcript->rows, TraceRow, transcript->rows->len - 1);
  transcript->summary =
      g_strdup_printf("the change reaches %s: '%s' becomes '%s'", transcript->reached,
                      row->entry[VERSION_BEFORE].text, row->entry[VERSION_AFTER].text);
}

static char *field_sentence(const TraceRecorder *recorder, const Divergence *divergence) {
  g_autofree char *cell =
      value_text(recorder, VERSION_BEFORE, (TypedValue){TYPE_REFERENCE, divergence->cell});
  g_autoptr(GString) text = g_string_new("The difference lasts: at the end of this run, ");
  if (divergence->field->record->is_array)
    g_string_append(text, "an element");
  else
    g_string_append_printf(text, "'%s'", divergence->field->name);
  g_string_append_printf(text, " of %s (created at line %" PRIu32 ")", cell,
                         origin_of(recorder, VERSION_BEFORE, divergence->cell).line);
  const TypeKind kind = divergence->field->type.kind;
  if (kind_is_reference(kind))
    return g_strconcat(text->str, " points elsewhere.", NULL);
  g_autofree char *before = plain_value_text((TypedValue){kind, divergence->value[VERSION_BEFORE]});
  g_autofree char *after = plain_value_text((TypedValue){kind, divergence->value[VERSION_AFTER]});
  return g_strdup_printf("%s is %s, not %s.", text->str, after, before);
}

static char *divergence_sentence(const TraceRecorder *recorder) {
  const Lockstep *lockstep = recorder->lockstep;
  const bool by_request = is_request(lockstep->last[VERSION_BEFORE].kind) ||
                          is_request(lockstep->last[VERSION_AFTER].kind);
  const Divergence divergence = divergence_of(recorder->lockstep);
  if (divergence.kind == DIVERGENCE_FIELD)
    return field_sentence(recorder, &divergence);
  if (divergence.kind == DIVERGENCE_OTHER_OBJECTS)
    return g_strdup("The difference lasts: this run ends with other unaffected objects.");
  if (divergence.kind == DIVERGENCE_ALIKE && by_request)
    return g_strdup("The unaffected objects end this run alike. If the change is meant to reach "
                    "that object, name its class in an %affected line.");
  return NULL;
}

Transcript *transcript_new(const Revision *revision, const GArray *choices, size_t length) {
  Transcript *transcript = g_new(Transcript, 1);
  *transcript = (Transcript){.revision = revision,
                             .choices = g_array_new(false, false, sizeof(TypedValue)),
                             .rows = g_array_new(false, false, sizeof(TraceRow))};
  g_array_set_clear_func(transcript->rows, row_clear);
  g_autoptr(GHashTable) before = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) after = g_hash_table_new(NULL, NULL);
  TraceRecorder recorder = {.transcript = transcript, .given = choices, .numbers = {before, after}};
  const size_t count = play(&recorder, SIZE_MAX, length);
  play(&recorder, count > MAX_ROWS ? count - MAX_ROWS + 1 : 1, length);
  for (size_t version = 0; version < VERSION_COUNT; version++)
    if (recorder.lockstep->last[version].kind == CROSSING_MISFIT)
      transcript->misfit = recorder.lockstep->last[version].statement;
  if (transcript->stop == STOP_DIFFERENT) {
    find_reached(&recorder);
    transcript->divergence = divergence_sentence(&recorder);
  }
  lockstep_free(recorder.lockstep);
  return transcript;
}

void transcript_free(Transcript *transcript) {
  if (!transcript)
    return;
  g_array_unref(transcript->choices);
  g_array_unref(transcript->rows);
  g_free(transcript->reached);
  g_free(transcript->summary);
  g_free(transcript->divergence);
  g_free(transcript);
}
