// Figures that belong together: the structures at some locations, the states of a run, or the
// stages of an action. A figure set becomes one sheet, a file for each panel, or a view of a
// report.
#pragma once

#include "figure/flowchart.h"
#include "figure/layout.h"

typedef struct Panel {
  char *caption; // or NULL
  Scene *scene;  // one of these two
  Flowchart *flowchart;
  size_t column;     // in a figure set with columns
  size_t structures; // how many look like this one
} Panel;

typedef struct Group {
  char *name; // for a file
  char *title;
  GPtrArray *panels;
  size_t omitted;      // structures that it has no panel for
  GHashTable *by_look; // private
} Group;

typedef struct FigureSet {
  char *title;           // or NULL
  char *remark;          // or NULL; what the reader must know, such as that the analysis stopped
  const char *highlight; // the legend's word for a highlight
  bool is_sequence;      // its groups follow each other in time
  bool has_columns;      // panels stand below those that they came from
  GPtrArray *groups;
} FigureSet;

FigureSet *figure_set_new(const char *title);
void figure_set_free(FigureSet *figures);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FigureSet, figure_set_free)

// Adds a sentence to the figure set's remark.
void figure_set_remark(FigureSet *figures, const char *format, ...) G_GNUC_PRINTF(2, 3);

Group *figure_set_add_group(FigureSet *figures, const char *name, const char *title);
// The group with this title, which is added if there is none.
Group *figure_set_group_titled(FigureSet *figures, const char *name, const char *title);
// Moves the groups and the remark of `other` to the end of the figure set, and frees it.
void figure_set_append(FigureSet *figures, FigureSet *other);

// Each takes the scene or the flowchart.
Panel *group_add_scene(Group *group, Scene *scene, const char *caption);
Panel *group_add_flowchart(Group *group, Flowchart *flowchart, const char *caption);
// Like group_add_scene, but a scene that looks like an earlier one is only counted with that.
void group_merge_scene(Group *group, Scene *scene);

static inline Group *figure_set_group(const FigureSet *figures, size_t index) {
  return figures->groups->pdata[index];
}

static inline Panel *group_panel(const Group *group, size_t index) {
  return group->panels->pdata[index];
}

size_t figure_set_panel_count(const FigureSet *figures);

// Puts the panels of a group in order of size, smallest first.
void group_sort(Group *group);

// Keeps at most so many panels, and counts the others as omitted. Groups share them fairly; a
// sequence keeps its start and its end.
void figure_set_trim(FigureSet *figures, size_t most);

// sheet.c

typedef struct SheetStyle {
  LayoutKind layout;
  bool legend;
  bool captions; // titles too
} SheetStyle;

#define SHEET_STYLE_DEFAULT ((SheetStyle){LAYOUT_AUTOMATIC, true, true})

// The drawing alone.
Picture *panel_picture(const Panel *panel, LayoutKind layout, Graphviz *graphviz);
// Its caption with the number of structures that it stands for, or NULL. The caller frees it.
char *panel_caption(const Panel *panel);

// One panel, with its group's title and a legend.
Picture *figure_set_page(const FigureSet *figures, const Group *group, const Panel *panel,
                         SheetStyle style, Graphviz *graphviz);
// All panels, with one legend.
Picture *figure_set_sheet(const FigureSet *figures, SheetStyle style, Graphviz *graphviz);
