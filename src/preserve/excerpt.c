// Builds an excerpt: checks what enters and leaves the unit, copies it, and adds its entrances.
#include "preserve/excerpt.h"

#include "preserve/copier.h"
#include "preserve/forward.h"
#include "program/front.h"
#include "program/load.h"
#include "prove/model.h"

// The result for index 0, else a parameter.
static Type signature_type(const Method *method, size_t index) {
  return index == 0 ? method->result : method->locals[index].type;
}

// Whether the old class takes or returns one of its own kind here.
static bool passes_own(const Unit *unit, const Entrance *entrance, size_t index) {
  return signature_type(entrance->method[VERSION_BEFORE], index).object ==
         unit->class[VERSION_BEFORE];
}

static bool ever_passes_own(const Unit *unit) {
  FOR_EACH_VALUE (const Entrance, entrance, unit->entrances)
    for (size_t i = 0; i <= entrance->method[VERSION_BEFORE]->parameter_count; i++)
      if (passes_own(unit, entrance, i))
        return true;
  return false;
}

static Census *take_census(const Revision *revision, const Unit *unit, Version version) {
  Census *inside = census_new(revision, version);
  const Class *class = unit->class[version];
  census_add_instance(
      inside, (Instance){ever_passes_own(unit) ? unit->class[VERSION_BEFORE] : class, class});
  FOR_EACH_VALUE (const Entrance, entrance, unit->entrances)
    census_add_method(inside, entrance->method[version]);
  census_complete(inside, NULL);
  return inside;
}

// Nothing that the unit creates may get out, apart from more units.
static void check_signature(const Copier *copier, const Unit *unit, const Entrance *entrance) {
  const Method *method = entrance->method[copier->inside->version];
  for (size_t i = 0; i <= method->parameter_count; i++) {
    const Type type = signature_type(method, i);
    const bool allowed =
        passes_own(unit, entrance, i)
            ? !unit->has_kin && !method->is_constructor &&
                  copier_only_class(copier, type.object) == copier->unit
            : type.kind != TYPE_NODE && !(type.object && copier_is_internal(copier, type.object));
    if (!allowed)
      obstacle_set(copier->obstacle, method->location, "'%s' %s a %s, which may be a part of it",
                   method->name, i == 0 ? "returns" : "takes", type_name(type));
  }
}

static bool compares_data(const Program *program) {
  FOR_EACH (const Method, method, program->methods)
    for (size_t i = 0; i < method->statement_count; i++)
      if (method->statements[i].kind == STATEMENT_BRANCH &&
          method->statements[i].left.type.kind == TYPE_DATA)
        return true;
  return false;
}

// if (flag) parameter = null;
static void add_null_option(Program *program, Graph *graph, Method *door, size_t parameter) {
  const Local local = door->locals[parameter];
  const Type truth = {.kind = TYPE_BOOL};
  g_autofree char *name = g_strdup_printf("%s_is_null", local.name);
  const size_t flag = method_add_local(door, g_string_chunk_insert(program->names, name), truth);
  door->parameter_count++;
  const Mark after = graph_mark(graph);
  Statement *test = graph_add(graph, STATEMENT_BRANCH, door->location);
  test->left = operand_local(door, flag);
  test->op = OPERATOR_NOT_EQUAL;
  test->right = operand_constant(truth, false);
  test->otherwise = after;
  Statement *clearing = graph_add(graph, STATEMENT_COPY, door->location);
  clearing->target = parameter;
  clearing->left = operand_constant(local.type, 0);
  graph_place(graph, after);
}

// The public method through which the client calls `inner`.
static Method *add_door(Copier *copier, const Unit *unit, const Method *inner, bool null_data) {
  Method *door = method_new(inner->name, copier_class(copier, copier->unit), inner->location);
  g_ptr_array_add(copier->program->methods, door);
  door->visibility = VISIBILITY_PUBLIC;
  door->is_constructor = inner->is_constructor;
  door->result = inner->result;
  door->end = inner->end;
  for (size_t i = 1; i <= inner->parameter_count; i++)
    door->parameter_count = method_add_local(door, inner->locals[i].name, inner->locals[i].type);
  Graph *graph = graph_new();
  for (size_t i = 1; unit->takes_null && i <= inner->parameter_count; i++)
    if (inner->locals[i].type.kind == TYPE_DATA ? null_data
                                                : inner->locals[i].type.kind == TYPE_OBJECT)
      add_null_option(copier->program, graph, door, i);
  const bool has_result = inner->result.kind != TYPE_VOID;
  const size_t result = has_result ? method_add_local(door, NULL, inner->result) : NO_INDEX;
  forward_call(graph, door, 0, inner)->target = result;
  Statement *leaving = graph_add(graph, STATEMENT_RETURN, inner->end);
  if (has_result)
    leaving->left = operand_local(door, result);
  graph_finish(graph, door);
  if (door->parameter_count > OPERATION_MAX_ARITY)
    obstacle_set(copier->obstacle, inner->location, "'%s' has too many parameters", inner->name);
  return door;
}

// A subclass must have every slot of its base, although nothing calls a door on it.
static void add_slot(Program *program, Class *class, Method *door) {
  door->slot = class->methods->len;
  FOR_EACH (Class, heir, program->classes)
    if (class_extends(heir, class) && heir->methods->len == door->slot)
      g_ptr_array_add(heir->methods, door);
}

static void add_doors(Copier *copier, const Unit *unit, bool null_data) {
  Class *class = copier_class(copier, copier->unit);
  g_ptr_array_set_size(class->constructors, 0);
  FOR_EACH_VALUE (const Entrance, entrance, unit->entrances) {
    const Method *inner = copier_method(copier, entrance->method[copier->inside->version]);
    Method *door = add_door(copier, unit, inner, null_data);
    if (door->is_constructor)
      g_ptr_array_add(class->constructors, door);
    else
      add_slot(copier->program, class, door);
  }
}

static Copier *copy_version(Excerpt *excerpt, const Census *inside, const Unit *unit,
                            Obstacle *obstacle) {
  const Class *class = unit->class[inside->version];
  Copier *copier = copier_new(inside, class, excerpt->program, obstacle);
  FOR_EACH_VALUE (const Entrance, entrance, unit->entrances)
    check_signature(copier, unit, entrance);
  excerpt->class[inside->version] = copier_class(copier, class);
  copier_fill_methods(copier);
  return copier;
}

Excerpt *excerpt_new(const Revision *revision, const Unit *unit, Obstacle *obstacle) {
  g_autoptr(Excerpt) excerpt = g_new0(Excerpt, 1);
  excerpt->program = program_new();
  g_ptr_array_set_size(excerpt->program->exceptions, 0);
  g_ptr_array_extend(excerpt->program->exceptions, revision->program->exceptions, NULL, NULL);
  g_autoptr(Census) inside_before = take_census(revision, unit, VERSION_BEFORE);
  g_autoptr(Census) inside_after = take_census(revision, unit, VERSION_AFTER);
  g_autoptr(Copier) before = copy_version(excerpt, inside_before, unit, obstacle);
  g_autoptr(Copier) after = copy_version(excerpt, inside_after, unit, obstacle);

  // Code that never compares data moves it along the same paths whatever it is. If the versions
  // agree when all arguments differ, they return the same arguments, and so agree on null too.
  const bool null_data = compares_data(excerpt->program);
  add_doors(before, unit, null_data);
  add_doors(after, unit, null_data);
  return obstacle->reason ? NULL : g_steal_pointer(&excerpt);
}

void excerpt_free(Excerpt *excerpt) {
  if (!excerpt)
    return;
  program_free(excerpt->program);
  g_free(excerpt);
}

// Only the doors are public, and they pair up by their names and signatures.
Claim *excerpt_claim(const Excerpt *excerpt, Version sub) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  return claim_new_subtype(excerpt->program, excerpt->class[sub],
                           excerpt -> class[version_other(sub)], diagnostics);
}
