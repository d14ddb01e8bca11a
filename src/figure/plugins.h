// What the two plug-ins of this folder offer.
#pragma once

#include "figure/graphviz.h"
#include "figure/write.h"

// Lays graphs out. A context is libgvc's GVC_t.
typedef struct GraphvizPlugin {
  struct GVC_s *(*context_new)(void);
  int (*context_free)(struct GVC_s *context);
  bool (*arrange)(struct GVC_s *context, Agraph_t *graph);
} GraphvizPlugin;

// Paints FORMAT_PDF and FORMAT_PNG.
typedef struct CairoPlugin {
  bool (*paint)(const Picture *picture, Format format, Palette palette, GString *out,
                GError **error);
} CairoPlugin;
