// The control-flow graphs of a claim's methods, in the simple statements that they are lowered to.
#include "figure/run_album.h"
#include "program/print.h"

#include <string.h>

static void add_jump(Flowchart *flowchart, size_t from, size_t to, const char *label) {
  if (to != NO_INDEX)
    flowchart_add_arrow(flowchart, from, to, label, false);
}

static Flowchart *method_flowchart(const Program *program, const Method *method) {
  Flowchart *flowchart = flowchart_new();
  for (size_t i = 0; i < method->statement_count; i++) {
    const Statement *statement = &method->statements[i];
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%u:  ", statement->location.line);
    statement_format(program, method, statement, text);
    flowchart_add_box(flowchart, text->str);
    add_jump(flowchart, i, statement->next, statement->kind == STATEMENT_BRANCH ? "yes" : "");
    add_jump(flowchart, i, statement->otherwise, "no");
    add_jump(flowchart, i, statement->handler, "throws");
  }
  return flowchart;
}

static bool pair_is_named(const MethodPair *pair, const char *name) {
  const Method *super = pair->method[SIDE_SUPER];
  return strcmp(pair->method[SIDE_SUB]->name, name) == 0 ||
         (super != NULL && strcmp(super->name, name) == 0);
}

Album *album_of_method_flow(const Program *program, const SubtypeClaim *claim, const char *method) {
  Album *album = album_new(NULL);
  album->has_columns = true;
  for (size_t i = 0; i < claim->methods->len; i++) {
    const MethodPair *pair = &g_array_index(claim->methods, MethodPair, i);
    if (method != NULL && !pair_is_named(pair, method))
      continue;
    const char *name = pair->method[pair->method[SIDE_SUPER] != NULL ? SIDE_SUPER : SIDE_SUB]->name;
    Group *group = album_add_group(album, name, name);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
      if (pair->method[side] == NULL)
        continue;
      g_autofree char *caption =
          g_strdup_printf("%s.%s", claim->class[side] -> name, pair -> method[side] -> name);
      group_add_flowchart(group, method_flowchart(program, pair->method[side]), caption)->column =
          side;
    }
  }
  return album;
}
