// Collects figures, and cuts a collection down to size.
#include "figure/figure_set.h"

#include "base/each.h"

#include <string.h>

static void panel_free(void *data) {
  Panel *panel = data;
  g_free(panel->caption);
  scene_free(panel->scene);
  flowchart_free(panel->flowchart);
  g_free(panel);
}

static void group_free(void *data) {
  Group *group = data;
  g_free(group->name);
  g_free(group->title);
  g_ptr_array_unref(group->panels);
  g_hash_table_unref(group->by_look);
  g_free(group);
}

FigureSet *figure_set_new(const char *title) {
  FigureSet *figures = g_new0(FigureSet, 1);
  figures->title = g_strdup(title);
  figures->highlight = "differs";
  figures->groups = g_ptr_array_new_with_free_func(group_free);
  return figures;
}

void figure_set_free(FigureSet *figures) {
  if (figures == NULL)
    return;
  g_free(figures->title);
  g_free(figures->remark);
  g_ptr_array_unref(figures->groups);
  g_free(figures);
}

void figure_set_remark(FigureSet *figures, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *sentence = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (figures->remark != NULL && strstr(figures->remark, sentence) != NULL)
    return;
  g_autofree char *earlier = figures->remark;
  figures->remark =
      earlier == NULL ? g_strdup(sentence) : g_strconcat(earlier, " ", sentence, NULL);
}

Group *figure_set_add_group(FigureSet *figures, const char *name, const char *title) {
  Group *group = g_new0(Group, 1);
  group->name = g_strdup(name);
  group->title = g_strdup(title);
  group->panels = g_ptr_array_new_with_free_func(panel_free);
  group->by_look = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_ptr_array_add(figures->groups, group);
  return group;
}

Group *figure_set_group_titled(FigureSet *figures, const char *name, const char *title) {
  FOR_EACH (Group, group, figures->groups)
    if (g_strcmp0(group->title, title) == 0)
      return group;
  return figure_set_add_group(figures, name, title);
}

void figure_set_append(FigureSet *figures, FigureSet *other) {
  while (other->groups->len > 0)
    g_ptr_array_add(figures->groups, g_ptr_array_steal_index(other->groups, 0));
  if (other->remark != NULL)
    figure_set_remark(figures, "%s", other->remark);
  figure_set_free(other);
}

Panel *group_add_scene(Group *group, Scene *scene, const char *caption) {
  Panel *panel = g_new0(Panel, 1);
  *panel = (Panel){.caption = g_strdup(caption), .scene = scene, .structures = 1};
  g_ptr_array_add(group->panels, panel);
  return panel;
}

Panel *group_add_flowchart(Group *group, Flowchart *flowchart, const char *caption) {
  Panel *panel = group_add_scene(group, NULL, caption);
  panel->flowchart = flowchart;
  return panel;
}

void group_merge_scene(Group *group, Scene *scene) {
  g_autofree char *look = scene_describe(scene);
  Panel *earlier = g_hash_table_lookup(group->by_look, look);
  if (earlier != NULL) {
    earlier->structures++;
    scene_free(scene);
  } else {
    g_hash_table_insert(group->by_look, g_steal_pointer(&look),
                        group_add_scene(group, scene, NULL));
  }
}

size_t figure_set_panel_count(const FigureSet *figures) {
  size_t count = 0;
  FOR_EACH (Group, group, figures->groups)
    count += group->panels->len;
  return count;
}

// Ties go by the look, so that the order does not depend on how the engine stores structures.
static int compare_panels(const void *left, const void *right) {
  const Scene *a = (*(Panel *const *)left)->scene;
  const Scene *b = (*(Panel *const *)right)->scene;
  if (a->cells->len != b->cells->len)
    return a->cells->len < b->cells->len ? -1 : 1;
  g_autofree char *first = scene_describe(a);
  g_autofree char *second = scene_describe(b);
  return strcmp(first, second);
}

void group_sort(Group *group) {
  g_ptr_array_sort(group->panels, compare_panels);
}

// Keeps panels spread over the whole group, so that large structures are among them.
static void trim_group(Group *group, size_t most) {
  size_t count = group->panels->len;
  g_hash_table_remove_all(group->by_look);
  for (size_t i = count; count > most && i-- > 0;) {
    if ((i + 1) * most / count == i * most / count) {
      group->omitted += group_panel(group, i)->structures;
      g_ptr_array_remove_index(group->panels, i);
    }
  }
}

void figure_set_trim(FigureSet *figures, size_t most) {
  const size_t count = figures->groups->len;
  if (count > most && figures->is_sequence) {
    g_ptr_array_remove_range(figures->groups, most / 3, count - most);
    figure_set_remark(figures, "%zu of the %zu steps are left out.", count - most, count);
  } else if (count > most) {
    figure_set_remark(figures, "Only %zu of the %zu locations are shown.", most, count);
    g_ptr_array_set_size(figures->groups, (int)most);
  }
  size_t share = 1;
  for (; share < most; share++) {
    size_t kept = 0;
    FOR_EACH (Group, group, figures->groups)
      kept += MIN(group->panels->len, share + 1);
    if (kept > most)
      break;
    if (kept == figure_set_panel_count(figures))
      return;
  }
  FOR_EACH (Group, group, figures->groups)
    trim_group(group, share);
}
