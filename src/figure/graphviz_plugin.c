// The plug-in that is linked against libgvc, for the layout of `dot`.
#include "base/plugin.h"
#include "figure/graphviz.h"

#include <gvc.h>

static bool arrange(GVC_t *context, Agraph_t *graph) {
  if (gvLayout(context, graph, "dot") != 0)
    return false;
  attach_attrs(graph);
  gvFreeLayout(context, graph);
  return true;
}

PLUGIN_EXPORT const GraphvizPlugin graphviz_plugin = {gvContext, gvFreeContext, arrange};
