// Control-flow graphs: boxes of text joined by labelled arrows, laid out by Graphviz's `dot`.
#pragma once

#include "figure/graphviz.h"
#include "figure/picture.h"

typedef struct Flowchart Flowchart;

Flowchart *flowchart_new(void);
void flowchart_free(Flowchart *flowchart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flowchart, flowchart_free)

// Boxes are numbered from 0, in the order they are added.
void flowchart_add_box(Flowchart *flowchart, const char *text);
void flowchart_add_arrow(Flowchart *flowchart, size_t from, size_t to, const char *label,
                         bool highlighted);

// If the graph cannot be laid out, the picture says why.
Picture *flowchart_picture(const Flowchart *flowchart, Graphviz *graphviz);
