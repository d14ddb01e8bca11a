// Figures that belong together: the structures at some locations, the states of a run, or the
// stages of an action. An album becomes one sheet, a file for each panel, or a view of a report.
#pragma once

#include "figure/flowchart.h"
#include "figure/layout.h"

typedef struct Panel {
  char *caption; // or NULL
  Scene *scene;  // one of these two
  Flowchart *flowchart;
  size_t column;     // in an album with columns
  size_t structures; // how many look like this one
} Panel;

typedef struct Group {
  char *name; // for a file
  char *title;
  GPtrArray *panels;
  size_t omitted;      // structures that it has no panel for
  GHashTable *by_look; // private
} Group;

typedef struct Album {
  char *title;           // or NULL
  char *remark;          // or NULL; what the reader must know, such as that the analysis stopped
  const char *highlight; // the legend's word for a highlight
  bool is_sequence;      // its groups follow each other in time
  bool has_columns;      // panels stand below those that they came from
  GPtrArray *groups;
} Album;

Album *album_new(const char *title);
void album_free(Album *album);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Album, album_free)

// Adds a sentence to the album's remark.
void album_remark(Album *album, const char *format, ...) G_GNUC_PRINTF(2, 3);

Group *album_add_group(Album *album, const char *name, const char *title);
// The group with this title, which is added if there is none.
Group *album_group_titled(Album *album, const char *name, const char *title);
// Moves the groups and the remark of `other` to the end of the album, and frees it.
void album_append(Album *album, Album *other);

// Each takes the scene or the flowchart.
Panel *group_add_scene(Group *group, Scene *scene, const char *caption);
Panel *group_add_flowchart(Group *group, Flowchart *flowchart, const char *caption);
// Like group_add_scene, but a scene that looks like an earlier one is only counted with that.
void group_merge_scene(Group *group, Scene *scene);

static inline Group *album_group(const Album *album, size_t index) {
  return album->groups->pdata[index];
}

static inline Panel *group_panel(const Group *group, size_t index) {
  return group->panels->pdata[index];
}

size_t album_panel_count(const Album *album);

// Puts the panels of a group in order of size, smallest first.
void group_sort(Group *group);

// Keeps at most so many panels, and counts the others as omitted. Groups share them fairly; a
// sequence keeps its start and its end.
void album_trim(Album *album, size_t most);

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
Picture *album_page(const Album *album, const Group *group, const Panel *panel, SheetStyle style,
                    Graphviz *graphviz);
// All panels, with one legend.
Picture *album_sheet(const Album *album, SheetStyle style, Graphviz *graphviz);
