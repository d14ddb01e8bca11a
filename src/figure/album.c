// Collects figures, and cuts a collection down to size.
#include "figure/album.h"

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

Album *album_new(const char *title) {
  Album *album = g_new0(Album, 1);
  album->title = g_strdup(title);
  album->highlight = "differs";
  album->groups = g_ptr_array_new_with_free_func(group_free);
  return album;
}

void album_free(Album *album) {
  if (album == NULL)
    return;
  g_free(album->title);
  g_free(album->remark);
  g_ptr_array_unref(album->groups);
  g_free(album);
}

void album_remark(Album *album, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *sentence = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (album->remark != NULL && strstr(album->remark, sentence) != NULL)
    return;
  g_autofree char *earlier = album->remark;
  album->remark = earlier == NULL ? g_strdup(sentence) : g_strconcat(earlier, " ", sentence, NULL);
}

Group *album_add_group(Album *album, const char *name, const char *title) {
  Group *group = g_new0(Group, 1);
  group->name = g_strdup(name);
  group->title = g_strdup(title);
  group->panels = g_ptr_array_new_with_free_func(panel_free);
  group->by_look = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_ptr_array_add(album->groups, group);
  return group;
}

Group *album_group_titled(Album *album, const char *name, const char *title) {
  for (size_t i = 0; i < album->groups->len; i++)
    if (g_strcmp0(album_group(album, i)->title, title) == 0)
      return album_group(album, i);
  return album_add_group(album, name, title);
}

void album_append(Album *album, Album *other) {
  while (other->groups->len > 0)
    g_ptr_array_add(album->groups, g_ptr_array_steal_index(other->groups, 0));
  if (other->remark != NULL)
    album_remark(album, "%s", other->remark);
  album_free(other);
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

size_t album_panel_count(const Album *album) {
  size_t count = 0;
  for (size_t i = 0; i < album->groups->len; i++)
    count += album_group(album, i)->panels->len;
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

static void trim_sequence(Album *album, size_t most) {
  size_t count = album->groups->len;
  size_t first = most / 3;
  g_ptr_array_remove_range(album->groups, first, count - most);
  album_remark(album, "%zu of the %zu steps are left out.", count - most, count);
}

void album_trim(Album *album, size_t most) {
  if (album->groups->len > most && album->is_sequence) {
    trim_sequence(album, most);
  } else if (album->groups->len > most) {
    album_remark(album, "Only %zu of the %u locations are shown.", most, album->groups->len);
    g_ptr_array_set_size(album->groups, (int)most);
  }
  size_t share = 1;
  for (size_t kept = 0; share < most; share++) {
    kept = 0;
    for (size_t i = 0; i < album->groups->len; i++)
      kept += MIN(album_group(album, i)->panels->len, share + 1);
    if (kept > most)
      break;
    if (kept == album_panel_count(album))
      return;
  }
  for (size_t i = 0; i < album->groups->len; i++)
    trim_group(album_group(album, i), share);
}
