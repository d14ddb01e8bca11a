// Where `tvla3 draw` puts its figures: on one sheet, or in a folder with a file for each.
#include "cli/draw.h"

#include "base/signals.h"
#include "figure/write.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_STEM = 80 };

// NULL if the last part of the path has no dot.
static const char *suffix_of(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot == NULL || strchr(dot, '/') != NULL ? NULL : dot + 1;
}

static bool find_format(const Drawing *drawing, Format *format) {
  const DrawSettings *settings = drawing->settings;
  const char *suffix = drawing->to_folder ? NULL : suffix_of(settings->output);
  const char *name = settings->format != NULL ? settings->format : suffix != NULL ? suffix : "svg";
  return format_from_name(name, format);
}

static bool refuse_folder(const Drawing *drawing) {
  command_error(drawing->invocation, "cannot make the folder '%s': %s", drawing->settings->output,
                g_strerror(errno));
  return false;
}

// The folder is made only once there are figures, so this asks the nearest one that exists.
static bool may_fill_folder(const Drawing *drawing) {
  g_autofree char *folder = g_strdup(drawing->settings->output);
  while (access(folder, F_OK) != 0 && errno == ENOENT && !g_str_equal(folder, ".")) {
    g_autofree char *missing = folder;
    folder = g_path_get_dirname(missing);
  }
  g_autofree char *inside = g_build_filename(folder, ".", NULL);
  return access(inside, W_OK) == 0 || refuse_folder(drawing);
}

bool draw_check_output(Drawing *drawing) {
  const char *path = drawing->settings->output;
  bool exists = strcmp(path, "-") == 0 || g_file_test(path, G_FILE_TEST_EXISTS);
  drawing->to_folder = g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, "/") ||
                       (!exists && suffix_of(path) == NULL);
  Format format;
  if (*path == '\0' || !find_format(drawing, &format)) {
    command_error(drawing->invocation,
                  "cannot tell the format of '%s'; end it in .dot, .svg, .pdf, .png or .tex, or in "
                  "/ for a folder",
                  path);
    return false;
  }
  return drawing->to_folder ? may_fill_folder(drawing)
                            : command_may_write(drawing->invocation, &path, 1);
}

static SheetStyle style_of(const DrawSettings *settings) {
  static const char *const layouts[] = {
      [LAYOUT_LIST] = "list", [LAYOUT_TREE] = "tree", [LAYOUT_GRAPH] = "graph"};
  SheetStyle style = {LAYOUT_AUTOMATIC, !settings->no_legend, !settings->no_captions};
  for (LayoutKind kind = LAYOUT_LIST; kind <= LAYOUT_GRAPH; kind++)
    if (g_strcmp0(settings->layout, layouts[kind]) == 0)
      style.layout = kind;
  return style;
}

static bool write_picture(const Drawing *drawing, const Picture *picture, const char *path,
                          Format format) {
  const char *name = drawing->settings->palette;
  Palette palette = name != NULL && g_str_has_prefix(name, "colo") ? PALETTE_COLOUR : PALETTE_GREY;
  g_autoptr(GString) bytes = g_string_new(NULL);
  g_autoptr(GError) error = NULL;
  if (!picture_write(picture, format, palette, bytes, &error)) {
    command_error(drawing->invocation, "%s", error->message);
    return false;
  }
  watchdog_set_armed(drawing->watchdog, false);
  return command_write(drawing->invocation, path, bytes->str, bytes->len);
}

// Letters, digits and underscores of the name, and dashes for the rest. It differs from all in
// `taken`, even on a file system that ignores case.
static char *unique_stem(const char *name, GHashTable *taken) {
  g_autoptr(GString) stem = g_string_new(NULL);
  bool parted = false;
  for (const char *at = name; *at != '\0' && stem->len < LONGEST_STEM; at++) {
    bool is_kept = g_ascii_isalnum(*at) || *at == '_';
    if (is_kept && parted && stem->len > 0)
      g_string_append_c(stem, '-');
    if (is_kept)
      g_string_append_c(stem, *at);
    parted = !is_kept;
  }
  if (stem->len == 0)
    g_string_append(stem, "location");
  size_t length = stem->len;
  for (size_t copy = 2; !g_hash_table_add(taken, g_ascii_strdown(stem->str, -1)); copy++)
    g_string_append_printf(g_string_truncate(stem, length), "~%zu", copy);
  return g_strdup(stem->str);
}

static bool write_folder(Drawing *drawing, const FigureSet *figures, Format format,
                         Graphviz *graphviz) {
  const char *folder = drawing->settings->output;
  if (g_mkdir_with_parents(folder, 0777) != 0)
    return refuse_folder(drawing);
  g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < figures->groups->len; i++) {
    const Group *group = figure_set_group(figures, i);
    g_autofree char *stem = unique_stem(group->name, taken);
    int digits = g_snprintf(NULL, 0, "%u", group->panels->len);
    for (size_t j = 0; j < group->panels->len; j++) {
      g_autofree char *name =
          group->panels->len == 1 && figures->is_sequence
              ? g_strdup_printf("%s.%s", stem, format_suffix(format))
              : g_strdup_printf("%s-%0*zu.%s", stem, digits, j + 1, format_suffix(format));
      g_autofree char *path = g_build_filename(folder, name, NULL);
      watchdog_set_armed(drawing->watchdog, true);
      g_autoptr(Picture) page = figure_set_page(figures, group, group_panel(group, j),
                                                style_of(drawing->settings), graphviz);
      if (!write_picture(drawing, page, path, format))
        return false;
      if (signals_interrupted()) {
        command_error(drawing->invocation, "interrupted after writing '%s'", path);
        drawing->incomplete = true;
        return true;
      }
    }
  }
  return true;
}

bool draw_write(Drawing *drawing, const FigureSet *figures) {
  g_autoptr(Graphviz) graphviz = graphviz_new();
  Format format = FORMAT_SVG;
  find_format(drawing, &format);
  if (figure_set_panel_count(figures) == 0) {
    diagnostics_warning(drawing->input->diagnostics, (Location){0},
                        "there is no structure to draw");
    input_print_diagnostics(drawing->invocation, drawing->input);
  }
  if (drawing->to_folder)
    return write_folder(drawing, figures, format, graphviz);
  g_autoptr(Picture) sheet = figure_set_sheet(figures, style_of(drawing->settings), graphviz);
  return write_picture(drawing, sheet, drawing->settings->output, format);
}
