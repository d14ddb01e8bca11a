// Reads the notation of sequences and of concurrent tests:
//
//   scenario ::= sequence ['{' sequence '||' sequence {'||' sequence} '}' sequence]
//   sequence ::= [item] {';' [item]}
//   item     ::= (call | '(' sequence ')') ['*' INTEGER]
//   call     ::= ['o' INTEGER '.'] NAME ['@' INTEGER] '(' [argument {',' argument}] ')'
//   argument ::= ['?='] (INTEGER | 'd' INTEGER | '#' INTEGER | 'o' INTEGER | 'true' | 'false' |
//   'new')
//
// A call in C or Java is written as in that language (run/client_call.h).
#include "run/scenario.h"

#include "run/client_call.h"

#include <errno.h>

enum { MAX_NESTING = 32 };

typedef struct NotationReader {
  const SubtypeProblem *problem;
  const Source *source;
  const char *at;
  Diagnostics *diagnostics;
  bool is_concurrent;     // the braces have opened
  bool is_in_suffix;      // and closed
  const char *call_start; // of the last call, from where lines and columns are counted on
  Location call_location;
} NotationReader;

typedef struct WrittenArgument {
  const char *at;
  ParameterRole kind;
  Value value;
  bool is_free_choice;
} WrittenArgument;

static Location locate(const NotationReader *reader, const char *at) {
  bool resumes = reader->call_start && reader->call_start <= at;
  Location location = resumes ? reader->call_location : (Location){reader->source, 1, 1};
  for (const char *c = resumes ? reader->call_start : reader->source->text; c < at;
       c = g_utf8_next_char(c)) {
    location.line += *c == '\n';
    location.column = *c == '\n' ? 1 : location.column + 1;
  }
  return location;
}

static char peek(NotationReader *reader) {
  while (g_ascii_isspace(*reader->at))
    reader->at++;
  return *reader->at;
}

static bool accept(NotationReader *reader, const char *text) {
  peek(reader);
  if (!g_str_has_prefix(reader->at, text))
    return false;
  reader->at += strlen(text);
  return true;
}

static bool expected(NotationReader *reader, const char *what) {
  peek(reader);
  diagnostics_error(reader->diagnostics, locate(reader, reader->at), "expected %s", what);
  return false;
}

static bool read_integer(NotationReader *reader, Value least, const char *what, Value *value) {
  char first = peek(reader);
  if (!g_ascii_isdigit(first) && !(first == '-' && g_ascii_isdigit(reader->at[1])))
    return expected(reader, what);
  char *after;
  errno = 0;
  *value = g_ascii_strtoll(reader->at, &after, 10);
  if (errno != 0 || *value < least)
    return expected(reader, errno != 0 ? "a number that fits in 64 bits" : what);
  reader->at = after;
  return true;
}

static char *read_name(NotationReader *reader) {
  peek(reader);
  const char *start = reader->at;
  while (*reader->at != '\0' &&
         (g_ascii_isalnum(*reader->at) || strchr("_$", *reader->at) || (*reader->at & 0x80)))
    reader->at++;
  return g_strndup(start, (size_t)(reader->at - start));
}

static bool read_argument(NotationReader *reader, WrittenArgument *argument) {
  peek(reader);
  *argument = (WrittenArgument){.at = reader->at, .kind = PARAMETER_BOOL};
  argument->is_free_choice = accept(reader, "?=");
  argument->value = accept(reader, "true");
  if (argument->value || accept(reader, "false"))
    return true;
  argument->kind = accept(reader, "new") ? PARAMETER_FOREIGN
                   : accept(reader, "d") ? PARAMETER_DATA
                   : accept(reader, "#") ? PARAMETER_NODE
                   : accept(reader, "o") ? PARAMETER_OBJECT
                                         : PARAMETER_INT;
  if (argument->kind == PARAMETER_INT)
    return read_integer(reader, INT64_MIN, "an argument such as d1, #0, 3 or true",
                        &argument->value);
  if (argument->kind == PARAMETER_DATA)
    return read_integer(reader, 1, "the number of a data value, from 1", &argument->value);
  return argument->kind == PARAMETER_FOREIGN ||
         read_integer(reader, 0, "a number, from 0", &argument->value);
}

static bool read_arguments(NotationReader *reader, GArray *arguments) {
  if (!accept(reader, "("))
    return expected(reader, "'('");
  if (accept(reader, ")"))
    return true;
  do {
    WrittenArgument argument;
    if (!read_argument(reader, &argument))
      return false;
    g_array_append_val(arguments, argument);
  } while (accept(reader, ","));
  return accept(reader, ")") || expected(reader, "',' or ')'");
}

static bool fits(const Operation *operation, const GArray *arguments) {
  for (size_t i = 0; i < arguments->len && arguments->len == operation->arity; i++)
    if (g_array_index(arguments, WrittenArgument, i).is_free_choice !=
        operation_is_free_choice(operation, i))
      return false;
  return arguments->len == operation->arity;
}

// Super's names come first; Sub's are understood too. Among constructors, one that fits.
static const Operation *find_operation(const SubtypeProblem *problem, const char *name,
                                       Value number, const GArray *arguments) {
  const Operation *found = NULL;
  for (size_t side = 0; side < SIDE_COUNT; side++)
    for (size_t i = 0; i < problem->interface->methods->len && number == 0; i++) {
      const Operation *operation = problem->interface->methods->pdata[i];
      if (operation->method[side] && strcmp(operation->method[side]->name, name) == 0)
        return operation;
    }
  for (size_t i = 0; i < problem->interface->constructors->len; i++) {
    const Operation *operation = problem->interface->constructors->pdata[i];
    if (strcmp(operation->name, name) == 0 &&
        (number == 0 || (size_t)number == operation->index + 1) &&
        (!found || (!fits(found, arguments) && fits(operation, arguments))))
      found = operation;
  }
  return found;
}

static bool reject_name(const NotationReader *reader, const char *at, const char *name) {
  const SubtypeProblem *problem = reader->problem;
  const char *class = problem->interface->classes[SIDE_SUPER]->name;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_ptr_array_add(names, (gpointer) class);
  for (size_t i = 0; i < problem->interface->methods->len; i++)
    g_ptr_array_add(names,
                    (gpointer)((const Operation *)problem->interface->methods->pdata[i])->name);
  const char *nearest = diagnostics_nearest_name(name, (const char **)names->pdata, names->len);
  g_autofree char *hint = nearest ? g_strdup_printf("; did you mean '%s'?", nearest) : NULL;
  diagnostics_error(reader->diagnostics, locate(reader, at),
                    "'%s' is not a public method or constructor of %s%s", name, class,
                    hint ? hint : "");
  return false;
}

static bool take_arguments(const NotationReader *reader, const char *at, const GArray *arguments,
                           Call *call) {
  static const char *const kinds[] = {
      [PARAMETER_BOOL] = "true or false",           [PARAMETER_INT] = "an int",
      [PARAMETER_DATA] = "a data value such as d1", [PARAMETER_NODE] = "a node such as #0",
      [PARAMETER_OBJECT] = "an object such as o0",  [PARAMETER_FOREIGN] = "'new'",
  };
  const Operation *operation = call->operation;
  if (arguments->len != operation->arity) {
    diagnostics_error(reader->diagnostics, locate(reader, at), "'%s' takes %zu argument%s, not %u",
                      operation->name, operation->arity, operation->arity == 1 ? "" : "s",
                      arguments->len);
    return false;
  }
  for (size_t i = 0; i < arguments->len; i++) {
    const WrittenArgument *argument = &g_array_index(arguments, WrittenArgument, i);
    if (argument->kind != operation->parameters[i]) {
      diagnostics_error(reader->diagnostics, locate(reader, argument->at), "'%s' takes %s here",
                        operation->name, kinds[operation->parameters[i]]);
      return false;
    }
    call->arguments[i] = argument->value;
  }
  return true;
}

static bool read_call(NotationReader *reader, Call *call) {
  const char *at = reader->at;
  call->location = reader->call_location = locate(reader, at);
  reader->call_start = at;
  if (interface_has_client(reader->problem->interface)) {
    reader->at += client_call_length(at);
    g_autofree char *text = g_strndup(at, (size_t)(reader->at - at));
    return client_call_read(reader->problem, text, call, reader->diagnostics);
  }
  g_autofree char *name = read_name(reader);
  guint64 receiver = 0;
  if (name[0] == 'o' && g_ascii_string_to_unsigned(name + 1, 10, 0, G_MAXINT, &receiver, NULL) &&
      accept(reader, ".")) {
    call->receiver = receiver;
    at = reader->at;
    g_free(name);
    name = read_name(reader);
  }
  if (name[0] == '\0')
    return expected(reader, "a call such as add(d1)");
  Value number = 0;
  g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(WrittenArgument));
  if ((accept(reader, "@") && !read_integer(reader, 1, "a number, from 1", &number)) ||
      !read_arguments(reader, arguments))
    return false;
  call->operation = find_operation(reader->problem, name, number, arguments);
  if (!call->operation || (call->operation->constructor && call->receiver > 0))
    return reject_name(reader, at, name);
  if (reader->is_concurrent && !scenario_allows(call->operation, reader->is_in_suffix)) {
    diagnostics_error(
        reader->diagnostics, locate(reader, at), "'%s' %s", name,
        scenario_allows(call->operation, false)
            ? "takes a node, so it cannot come after the threads"
            : "must come before the threads, as must every constructor and new method");
    return false;
  }
  return take_arguments(reader, at, arguments, call);
}

// Repeats the calls from `start` on, if a count follows.
static bool read_repetition(NotationReader *reader, GArray *calls, size_t start) {
  const char *at = reader->at;
  Value count = 1;
  if (accept(reader, "*") && !read_integer(reader, 0, "a count", &count))
    return false;
  size_t length = calls->len - start;
  if (count > SEQUENCE_MAX_LENGTH || start + length * (size_t)count > SEQUENCE_MAX_LENGTH) {
    diagnostics_error(reader->diagnostics, locate(reader, at), "a sequence has at most %d calls",
                      SEQUENCE_MAX_LENGTH);
    return false;
  }
  g_array_set_size(calls, start + length * (size_t)count);
  for (size_t i = start + length; i < calls->len; i++)
    *sequence_at(calls, i) = *sequence_at(calls, i - length);
  return true;
}

static bool read_sequence(NotationReader *reader, size_t nesting, GArray *calls) {
  do {
    char next = peek(reader);
    if (next == '\0' || strchr(";){|}", next))
      continue;
    size_t start = calls->len;
    if (nesting < MAX_NESTING && accept(reader, "(")) {
      if (!read_sequence(reader, nesting + 1, calls) ||
          !(accept(reader, ")") || expected(reader, "';' or ')'")))
        return false;
    } else {
      Call call = {0};
      if (!read_call(reader, &call))
        return false;
      g_array_append_val(calls, call);
    }
    if (!read_repetition(reader, calls, start))
      return false;
  } while (accept(reader, ";"));
  return true;
}

static bool read_threads(NotationReader *reader, Scenario *scenario) {
  reader->is_concurrent = true;
  do {
    peek(reader);
    const char *at = reader->at;
    if (scenario->thread_count == SCENARIO_MAX_THREADS) {
      diagnostics_error(reader->diagnostics, locate(reader, at), "a test has at most %d threads",
                        SCENARIO_MAX_THREADS);
      return false;
    }
    GArray *calls = scenario->threads[scenario->thread_count++];
    if (!read_sequence(reader, 0, calls))
      return false;
    if (calls->len == 0 || calls->len > SCENARIO_MAX_CALLS) {
      diagnostics_error(reader->diagnostics, locate(reader, at), "a thread makes 1 to %d calls",
                        SCENARIO_MAX_CALLS);
      return false;
    }
  } while (accept(reader, "||"));
  if (scenario->thread_count == 1)
    return expected(reader, "'||' and a second thread");
  reader->is_in_suffix = true;
  return (accept(reader, "}") || expected(reader, "';', '||' or '}'")) &&
         read_sequence(reader, 0, scenario->suffix);
}

Scenario *scenario_parse(const SubtypeProblem *problem, const Source *source,
                         Diagnostics *diagnostics) {
  NotationReader reader = {problem, source, source->text, .diagnostics = diagnostics};
  g_autoptr(Scenario) scenario = scenario_new();
  if (!read_sequence(&reader, 0, scenario->prefix) ||
      (!interface_has_client(problem->interface) && accept(&reader, "{") &&
       !read_threads(&reader, scenario)) ||
      (peek(&reader) != '\0' && !expected(&reader, "';'")))
    return NULL;
  return g_steal_pointer(&scenario);
}
