// TVLA's properties, such as tvla.joinType, as typed values.
#pragma once

#include "engine/fixpoint.h"
#include "tvp/classic/load.h"

// A text is NULL if it is not set.
typedef struct Configuration {
  LoadOptions load;
  int64_t max_structures; // negative: no limit
  int64_t max_messages;
  const char *node_bounds; // tvla.bmc, such as "p:3 q:2"
  const char *macros;      // separated by blanks
  const char *search_path; // separated by semicolons
  bool resolves_engine;    // by the files that exist, rather than by `engine`
  const char *engine;
  bool writes_tvs;
  bool writes_dot;
  const char *tvs_file;
  const char *dot_file;
  const char *dot_suffix;
  const char *log_file;
  GStringChunk *texts; // private
} Configuration;

// Has TVLA's defaults.
Configuration *configuration_new(void);
void configuration_free(Configuration *configuration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Configuration, configuration_free)

// Sets one property. A value that it cannot have is an error, which starts with `origin` if that
// is given. Like TVLA this ignores an unknown key, but it warns if the key looks misspelt.
void configuration_set(Configuration *configuration, const char *name, const char *value,
                       const char *origin, Location location, Diagnostics *diagnostics);

// Sets the properties of a file. If it is `late`, as one named by @properties is, those that TVLA
// would already have acted on keep their values, with a warning.
void configuration_read(Configuration *configuration, const Source *source, bool late,
                        Diagnostics *diagnostics);

// Adds the bounds of tvla.bmc to an analysis that uses the concrete join.
void configuration_bound_nodes(const Configuration *configuration, Analysis *analysis,
                               Diagnostics *diagnostics);

// Options for a run, with the configured limits on structures and messages.
FixpointOptions configuration_limits(const Configuration *configuration);
