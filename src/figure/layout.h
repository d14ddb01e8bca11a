// Turns a scene into a picture in which no label touches a line, a cell or another label.
#pragma once

#include "figure/graphviz.h"
#include "figure/picture.h"
#include "figure/scene.h"

typedef enum LayoutKind {
  LAYOUT_AUTOMATIC,
  LAYOUT_LIST,
  LAYOUT_TREE,
  LAYOUT_GRAPH, // Graphviz places the cells; without Graphviz, the same as LAYOUT_TREE
} LayoutKind;

// Whatever has no room in the drawing is listed in words below it.
Picture *layout_scene(const Scene *scene, LayoutKind kind, Graphviz *graphviz);

// Explains the conventions, in lines no wider than `width`. `highlight` says what a highlight
// means.
Picture *layout_legend(Convention conventions, const char *highlight, double width);
