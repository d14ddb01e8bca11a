// The result of a run: making it, reading it and freeing it.
#include "engine/store.h"

Fixpoint *fixpoint_new(const Analysis *analysis, bool record_paths) {
  Fixpoint *fixpoint = g_new0(Fixpoint, 1);
  fixpoint->analysis = analysis;
  fixpoint->dropped = g_array_new(false, false, sizeof(DroppedStructure));
  fixpoint->findings = g_array_new(false, false, sizeof(Finding));
  fixpoint->failed_properties = g_array_new(false, false, sizeof(Finding));
  fixpoint->store = g_new(FixpointStore, 1);
  fixpoint->store->sites = g_new0(Site, analysis->labels->len);
  fixpoint->store->transition_graph = record_paths ? transition_graph_new() : NULL;
  return fixpoint;
}

static void free_findings(GArray *findings) {
  for (size_t i = 0; i < findings->len; i++)
    structure_free((Structure *)g_array_index(findings, Finding, i).witness);
  g_array_unref(findings);
}

void fixpoint_free(Fixpoint *fixpoint) {
  if (!fixpoint)
    return;
  for (size_t label = 0; label < fixpoint->analysis->labels->len; label++) {
    Site *site = &fixpoint->store->sites[label];
    members_clear(&site->members);
    g_clear_pointer(&site->states, g_array_unref);
  }
  g_free(fixpoint->store->sites);
  transition_graph_free(fixpoint->store->transition_graph);
  g_free(fixpoint->store);
  free_findings(fixpoint->findings);
  free_findings(fixpoint->failed_properties);
  g_array_unref(fixpoint->dropped);
  structure_free(fixpoint->breach.before);
  structure_free(fixpoint->breach.after);
  g_free(fixpoint->refusal);
  g_free(fixpoint);
}

size_t fixpoint_structure_count(const Fixpoint *fixpoint, size_t label) {
  g_assert(label < fixpoint->analysis->labels->len);
  return fixpoint->store->sites[label].members.count;
}

const Structure *fixpoint_peek(const Fixpoint *fixpoint, size_t label, size_t index) {
  g_assert(index < fixpoint_structure_count(fixpoint, label));
  return fixpoint->store->sites[label].members.structures[index];
}

Structure *fixpoint_structure(const Fixpoint *fixpoint, size_t label, size_t index) {
  return structure_copy(fixpoint_peek(fixpoint, label, index));
}

bool fixpoint_reached(const Fixpoint *fixpoint, size_t label) {
  g_assert(label < fixpoint->analysis->labels->len);
  return fixpoint->store->sites[label].changes > 0;
}

GArray *fixpoint_path(const Fixpoint *fixpoint, const Finding *finding) {
  g_assert(fixpoint->store->transition_graph);
  return transition_graph_shortest_path(fixpoint->store->transition_graph, finding->origin);
}
