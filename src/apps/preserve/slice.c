// Builds a slice: checks what enters and leaves the unit, copies it, and adds its entry methods.
#include "apps/preserve/slice.h"

#include "apps/preserve/facade.h"
#include "base/each.h"
#include "front/paired/load.h"

// Nothing that the unit creates may get out, apart from more units.
static void check_signature(const Copier *copier, const Unit *unit, const Entrance *entrance) {
  const Function *method = entrance->method[copier->inside->version];
  for (size_t i = 0; i <= method->parameter_count; i++) {
    const Type type = signature_type(method, i);
    const bool allowed =
        unit_passes_own(unit, entrance, i)
            ? !unit->has_kin && !method->is_constructor &&
                  copier_only_class(copier, type_object(type)) == copier->unit
            : !type_is_node(type) &&
                  !(type_object(type) && copier_is_internal(copier, type_object(type)));
    if (!allowed)
      obstacle_set(copier->obstacle, method->location, "'%s' %s a %s, which may be a part of it",
                   method->name, i == 0 ? "returns" : "takes", type_name(type));
  }
}

static Copier *copy_version(Slice *slice, const ReachableClasses *inside, const Unit *unit,
                            Obstacle *obstacle) {
  const Record *class = unit->classes[inside->version];
  Copier *copier = copier_new(inside, class, slice->program, obstacle);
  FOR_EACH_VALUE (const Entrance, entrance, unit->entrances)
    check_signature(copier, unit, entrance);
  slice->classes[inside->version] = copier_class(copier, class);
  copier_fill_methods(copier);
  return copier;
}

Slice *slice_new(const Revision *revision, const Unit *unit, Obstacle *obstacle) {
  g_autoptr(Slice) slice = g_new0(Slice, 1);
  slice->program = program_new();
  const GArray *exceptions = revision->program->exceptions;
  g_array_set_size(slice->program->exceptions, 0);
  g_array_append_vals(slice->program->exceptions, exceptions->data, exceptions->len);
  g_autoptr(ReachableClasses) inside_before =
      unit_reachable_classes(revision, unit, VERSION_BEFORE);
  g_autoptr(ReachableClasses) inside_after = unit_reachable_classes(revision, unit, VERSION_AFTER);
  g_autoptr(Copier) before = copy_version(slice, inside_before, unit, obstacle);
  g_autoptr(Copier) after = copy_version(slice, inside_after, unit, obstacle);
  if (!obstacle->reason)
    slice->calls_out = facade_build((Copier *[]){before, after}, unit);
  return obstacle->reason ? NULL : g_steal_pointer(&slice);
}

void slice_free(Slice *slice) {
  if (!slice)
    return;
  program_free(slice->program);
  g_free(slice);
}

// Only the entry methods are public, and they pair up by their names and signatures.
Claim *slice_claim(const Slice *slice, Version sub) {
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  return claim_new_subtype(slice->program, slice->classes[sub], slice->classes[version_other(sub)],
                           diagnostics);
}
