// Builds an excerpt: checks what enters and leaves the unit, copies it, and adds its doors.
#include "preserve/excerpt.h"

#include "base/each.h"
#include "preserve/facade.h"
#include "program/load.h"

// Nothing that the unit creates may get out, apart from more units.
static void check_signature(const Copier *copier, const Unit *unit, const Entrance *entrance) {
  const Method *method = entrance->method[copier->inside->version];
  for (size_t i = 0; i <= method->parameter_count; i++) {
    const Type type = signature_type(method, i);
    const bool allowed =
        unit_passes_own(unit, entrance, i)
            ? !unit->has_kin && !method->is_constructor &&
                  copier_only_class(copier, type.object) == copier->unit
            : type.kind != TYPE_NODE && !(type.object && copier_is_internal(copier, type.object));
    if (!allowed)
      obstacle_set(copier->obstacle, method->location, "'%s' %s a %s, which may be a part of it",
                   method->name, i == 0 ? "returns" : "takes", type_name(type));
  }
}

static Copier *copy_version(Excerpt *excerpt, const Census *inside, const Unit *unit,
                            Obstacle *obstacle) {
  const Class *class = unit->classes[inside->version];
  Copier *copier = copier_new(inside, class, excerpt->program, obstacle);
  FOR_EACH_VALUE (const Entrance, entrance, unit->entrances)
    check_signature(copier, unit, entrance);
  excerpt->classes[inside->version] = copier_class(copier, class);
  copier_fill_methods(copier);
  return copier;
}

Excerpt *excerpt_new(const Revision *revision, const Unit *unit, Obstacle *obstacle) {
  g_autoptr(Excerpt) excerpt = g_new0(Excerpt, 1);
  excerpt->program = program_new();
  g_ptr_array_set_size(excerpt->program->exceptions, 0);
  g_ptr_array_extend(excerpt->program->exceptions, revision->program->exceptions, NULL, NULL);
  g_autoptr(Census) inside_before = unit_census(revision, unit, VERSION_BEFORE);
  g_autoptr(Census) inside_after = unit_census(revision, unit, VERSION_AFTER);
  g_autoptr(Copier) before = copy_version(excerpt, inside_before, unit, obstacle);
  g_autoptr(Copier) after = copy_version(excerpt, inside_after, unit, obstacle);
  if (!obstacle->reason)
    excerpt->calls_out = facade_build((Copier *[]){before, after}, unit);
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
  return claim_new_subtype(excerpt->program, excerpt->classes[sub],
                           excerpt->classes[version_other(sub)], diagnostics);
}
