// Arranges the panels of a figure set on a page: a heading for each group, the panels in lines
// below it, and one legend at the foot.
#include "base/each.h"
#include "figure/figure_set.h"

#include <string.h>

#define PANEL_GAP 64.0
#define LINE_GAP 36.0
#define HEADING_GAP 14.0
#define GROUP_GAP 44.0
#define NARROWEST_CAPTION 440.0
enum { MOST_COLUMNS = 4 };

Picture *panel_picture(const Panel *panel, LayoutKind layout, Graphviz *graphviz) {
  return panel->scene != NULL ? layout_scene(panel->scene, layout, graphviz)
                              : flowchart_picture(panel->flowchart, graphviz);
}

char *panel_caption(const Panel *panel) {
  if (panel->structures == 1)
    return g_strdup(panel->caption);
  return g_strdup_printf("%s%s%zu structures that differ only in hidden predicates",
                         panel->caption == NULL ? "" : panel->caption,
                         panel->caption == NULL ? "" : "\n", panel->structures);
}

// Writes at the left margin, and returns the y below the text.
static double write_text(Picture *page, double y, const char *text, Font font, Ink ink,
                         double width) {
  if (text == NULL)
    return y;
  g_autofree char *wrapped = text_wrap(text, font, width);
  return picture_add_paragraph(page, (Vector){0, y}, wrapped, font, ink) + 8;
}

static Picture *captioned_picture(const Panel *panel, SheetStyle style, Graphviz *graphviz) {
  g_autoptr(Picture) drawing = panel_picture(panel, style.layout, graphviz);
  g_autofree char *caption = style.captions ? panel_caption(panel) : NULL;
  Picture *picture = picture_new();
  Box bounds = picture_bounds(drawing);
  picture_add_picture(picture, drawing, (Vector){0, 0});
  // Prose can be broken anywhere, but a rule should fit on its line.
  bool has_rule = caption != NULL && strstr(caption, "==>") != NULL;
  write_text(picture, box_height(bounds) + 12, caption, FONT_LABEL, INK_FAINT,
             MAX(box_width(bounds), (has_rule ? 1 : 0.7) * NARROWEST_CAPTION));
  return picture;
}

typedef struct Sheet {
  const FigureSet *figures;
  SheetStyle style;
  GPtrArray *panels;                 // of all groups, in order
  GPtrArray *pictures;               // by panel
  GPtrArray *headings;               // Picture, by panel; empty ones unless the sheet is a strip
  GArray *rules;                     // the y of each rule between two lines
  double column_x[MOST_COLUMNS + 1]; // all 0 if the panels do not stand in columns
  double width;
  Picture *page;
  double y;
} Sheet;

static double width_of(const Sheet *sheet, size_t index) {
  return MAX(box_width(picture_bounds(sheet->pictures->pdata[index])),
             box_width(picture_bounds(sheet->headings->pdata[index])));
}

// Columns need each panel of a group to be in a column of its own.
static void find_columns(Sheet *sheet) {
  double widths[MOST_COLUMNS] = {0};
  size_t index = 0;
  FOR_EACH (const Group, group, sheet->figures->groups) {
    for (size_t j = 0; j < group->panels->len; j++) {
      size_t column = group_panel(group, j)->column;
      if (column >= MOST_COLUMNS || (j > 0 && column <= group_panel(group, j - 1)->column))
        return;
      widths[column] = MAX(widths[column], width_of(sheet, index) + PANEL_GAP);
      index++;
    }
  }
  for (size_t column = 0; column < MOST_COLUMNS; column++)
    sheet->column_x[column + 1] = sheet->column_x[column] + widths[column];
}

// One column of a paper is enough, unless a panel is wider or the sheet would be very long.
static double choose_width(const Sheet *sheet) {
  double widest = sheet->column_x[MOST_COLUMNS] - PANEL_GAP;
  double area = 0;
  for (size_t i = 0; i < sheet->pictures->len; i++) {
    double height = box_height(picture_bounds(sheet->pictures->pdata[i])) +
                    box_height(picture_bounds(sheet->headings->pdata[i]));
    widest = MAX(widest, width_of(sheet, i));
    area += (width_of(sheet, i) + PANEL_GAP) * (height + LINE_GAP);
  }
  bool has_choice =
      sheet->figures->is_sequence || sheet->pictures->len > sheet->figures->groups->len;
  bool is_long = area > 1.3 * COLUMN_WIDTH * COLUMN_WIDTH;
  return MAX(widest, has_choice && is_long ? PAGE_WIDTH : COLUMN_WIDTH);
}

static void add_rule(Picture *page, Vector from, Vector to) {
  picture_add_line(page, from, to, (Stroke){.ink = INK_PALE, .pen = 1});
}

// How far below the top of its line a picture starts, if the line's baseline is at `ascent`.
static double drop_of(const Picture *picture, double ascent) {
  return isnan(picture->baseline) ? 0 : ascent - (picture->baseline - picture_bounds(picture).top);
}

// Places the pictures from `first` up to `end` on one baseline, with thin rules between them.
static void add_line(Sheet *sheet, size_t first, size_t end) {
  double top = 0;
  double ascent = 0;
  for (size_t i = first; i < end; i++) {
    double heading = box_height(picture_bounds(sheet->headings->pdata[i]));
    top = MAX(top, heading > 0 ? heading + HEADING_GAP : 0);
    ascent = MAX(ascent, -drop_of(sheet->pictures->pdata[i], 0));
  }
  double height = 0;
  for (size_t i = first; i < end; i++) {
    const Picture *picture = sheet->pictures->pdata[i];
    height = MAX(height, top + drop_of(picture, ascent) + box_height(picture_bounds(picture)));
  }
  double x = 0;
  for (size_t i = first; i < end; i++) {
    if (sheet->column_x[MOST_COLUMNS] > 0)
      x = sheet->column_x[((const Panel *)sheet->panels->pdata[i])->column];
    if (x > 0)
      add_rule(sheet->page, (Vector){x - PANEL_GAP / 2, sheet->y},
               (Vector){x - PANEL_GAP / 2, sheet->y + height});
    const Picture *picture = sheet->pictures->pdata[i];
    picture_add_picture(sheet->page, sheet->headings->pdata[i], (Vector){x, sheet->y});
    picture_add_picture(sheet->page, picture,
                        (Vector){x, sheet->y + top + drop_of(picture, ascent)});
    x += width_of(sheet, i) + PANEL_GAP;
  }
  sheet->y += height;
}

// Breaks the pictures from `first` up to `last` into lines.
static void add_lines(Sheet *sheet, size_t first, size_t last) {
  for (size_t end = first; first < last; first = end) {
    double used = width_of(sheet, first);
    for (end = first + 1; end < last; end++) {
      used += PANEL_GAP + width_of(sheet, end);
      if (used > sheet->width * 1.01)
        break;
    }
    add_line(sheet, first, end);
    if (end == last)
      break;
    double y = sheet->y + LINE_GAP / 2;
    g_array_append_val(sheet->rules, y);
    sheet->y += LINE_GAP;
  }
}

static void add_rules_between_lines(const Sheet *sheet) {
  double right = picture_bounds(sheet->page).right;
  FOR_EACH_VALUE (const double, y, sheet->rules)
    add_rule(sheet->page, (Vector){0, *y}, (Vector){right, *y});
}

// `first` is the index of the group's first picture.
static void add_group(Sheet *sheet, const Group *group, size_t first) {
  if (sheet->style.captions)
    sheet->y =
        write_text(sheet->page, sheet->y, group->title, FONT_HEADING, INK_BLACK, sheet->width);
  add_lines(sheet, first, first + group->panels->len);
  g_autofree char *rest = group->omitted == 0
                              ? g_strdup("No structure.")
                              : g_strdup_printf("%zu more not shown.", group->omitted);
  if (group->panels->len == 0 || (group->omitted > 0 && sheet->style.captions))
    sheet->y =
        write_text(sheet->page, sheet->y + 12, rest, FONT_LABEL, INK_FAINT, sheet->width) - 12;
  sheet->y += GROUP_GAP;
}

static void add_foot(Picture *page, const FigureSet *figures, SheetStyle style) {
  Box bounds = picture_bounds(page);
  double width = MAX(box_width(bounds), NARROWEST_CAPTION);
  write_text(page, bounds.bottom + 20, figures->remark, FONT_LABEL, INK_BLACK, width);
  if (!style.legend || page->conventions == 0)
    return;
  g_autoptr(Picture) legend = layout_legend(page->conventions, figures->highlight, width);
  picture_add_picture(page, legend, (Vector){0, picture_bounds(page).bottom + 28});
}

// `title` may be NULL.
static Picture *heading_over(const Picture *picture, const char *title) {
  Picture *heading = picture_new();
  double width = MAX(box_width(picture_bounds(picture)), NARROWEST_CAPTION);
  write_text(heading, 0, title, FONT_HEADING, INK_BLACK, width);
  return heading;
}

Picture *figure_set_page(const FigureSet *figures, const Group *group, const Panel *panel,
                         SheetStyle style, Graphviz *graphviz) {
  g_autoptr(Picture) picture = captioned_picture(panel, style, graphviz);
  Picture *page = heading_over(picture, style.captions ? group->title : NULL);
  picture_add_picture(page, picture, (Vector){0, picture_bounds(page).bottom + HEADING_GAP});
  add_foot(page, figures, style);
  return page;
}

// A sequence with one panel a step is read like a comic strip: side by side, each under its title.
static bool is_strip(const FigureSet *figures) {
  return figures->is_sequence && figure_set_panel_count(figures) == figures->groups->len;
}

Picture *figure_set_sheet(const FigureSet *figures, SheetStyle style, Graphviz *graphviz) {
  g_autoptr(GPtrArray) panels = g_ptr_array_new();
  g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func((GDestroyNotify)picture_free);
  g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func((GDestroyNotify)picture_free);
  g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(double));
  bool has_headings = style.captions && is_strip(figures);
  FOR_EACH (const Group, group, figures->groups) {
    FOR_EACH (Panel, panel, group->panels) {
      g_ptr_array_add(panels, panel);
      Picture *picture = captioned_picture(panel, style, graphviz);
      g_ptr_array_add(pictures, picture);
      g_ptr_array_add(headings, heading_over(picture, has_headings ? group->title : NULL));
    }
  }
  Sheet sheet = {.figures = figures,
                 .style = style,
                 .panels = panels,
                 .pictures = pictures,
                 .headings = headings,
                 .rules = rules,
                 .page = picture_new()};
  if (figures->has_columns && !is_strip(figures))
    find_columns(&sheet);
  sheet.width = choose_width(&sheet);
  if (style.captions && figures->title != NULL)
    sheet.y = 14 + write_text(sheet.page, 0, figures->title, (Font){.size = 27, .bold = true},
                              INK_BLACK, sheet.width);
  if (is_strip(figures))
    add_lines(&sheet, 0, pictures->len);
  for (size_t i = 0, first = 0; i < figures->groups->len && !is_strip(figures); i++) {
    add_group(&sheet, figure_set_group(figures, i), first);
    first += figure_set_group(figures, i)->panels->len;
  }
  add_rules_between_lines(&sheet);
  add_foot(sheet.page, figures, style);
  return sheet.page;
}
