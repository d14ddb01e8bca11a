// Says how far each method of an adapter for the class `old` got.
#pragma once

#include "apps/adapt/adapt.h"

// `path` is where its text was written, or NULL.
void adapter_format(const Adapter *adapter, const char *old, const char *path, bool colour,
                    GString *out);
// One line, in the form that `check` gives to the claims of `file`.
void adapter_format_json(const Adapter *adapter, const char *old, const char *file, GString *json);
