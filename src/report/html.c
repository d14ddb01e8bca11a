// Writes the HTML report: a fixed page (page.html, .css and .js) with the figures in it as JSON.
//
// Every figure is laid out here, once, and travels as a list of shapes. The page only paints those
// that are looked at. It puts text into the document as text, never as markup.
#include "base/each.h"
#include "base/json.h"
#include "figure/write.h"
#include "report/figures.h"

#include <string.h>

static const unsigned char page[] = {
#include "report/page.inc"
    0};
static const char data_marker[] = "@DATA@";

// The first number of each shape. page.js reads what follows it.
enum { CODE_CURVE, CODE_CIRCLE, CODE_BOX, CODE_TEXT };

typedef struct PageWriter {
  GString *json;
  GString *pictures;   // the JSON array of all of them
  GHashTable *numbers; // what a picture shows -> its index in that array
  size_t picture_count;
  Graphviz *graphviz;
} PageWriter;

static void append_integers(GString *out, const double *numbers, size_t count) {
  for (size_t i = 0; i < count; i++)
    append_number(g_string_append_c(out, ','), numbers[i], 0);
}

static void append_points(GString *out, const Vector *points, size_t count, Vector origin) {
  for (size_t i = 0; i < count; i++)
    append_integers(out, (double[]){points[i].x - origin.x, points[i].y - origin.y}, 2);
}

static void begin_shape(GString *out, int code, Ink ink) {
  g_string_append_printf(out, ",[%d,%d", code, ink);
}

static void append_curve(GString *out, const Picture *picture, const Shape *curve, Vector origin) {
  Vector corners[3];
  picture_arrow_corners(picture, curve, corners);
  begin_shape(out, CODE_CURVE, curve->ink);
  append_integers(out, (double[]){curve->pen, curve->dashed, curve->arrow}, 3);
  append_points(out, corners, curve->arrow ? 3 : 0, origin);
  append_points(out, picture_curve_points(picture, curve), curve->point_count, origin);
  g_string_append_c(out, ']');
}

static void append_solid(GString *out, const Shape *shape, Vector origin) {
  Vector centre = box_centre(shape->bounds);
  if (shape->kind != SHAPE_TEXT) {
    begin_shape(out, shape->kind == SHAPE_CIRCLE ? CODE_CIRCLE : CODE_BOX, shape->ink);
    append_points(out, &centre, 1, origin);
    append_integers(out,
                    (double[]){box_width(shape->bounds), box_height(shape->bounds), shape->pen,
                               shape->dashed, shape->fill, shape->doubled},
                    6);
    g_string_append_c(out, ']');
  }
  begin_shape(out, CODE_TEXT, shape->text_ink);
  append_points(out, &centre, 1, origin);
  append_integers(out, (double[]){shape->font.size, shape->font.bold, shape->font.italic}, 3);
  json_string(out, NULL, shape->text);
  g_string_append_c(out, ']');
}

// A picture is [width, height, shape, shape, ...]. Returns its number.
static size_t add_picture(PageWriter *writer, const Picture *picture) {
  GString *out = writer->pictures;
  Box bounds = box_grow(picture_bounds(picture), PICTURE_PADDING);
  Vector origin = {bounds.left, bounds.top};
  g_string_append_printf(out, "%s[%d,%d", writer->picture_count == 0 ? "" : ",\n",
                         (int)box_width(bounds), (int)box_height(bounds));
  for (size_t i = 0; i < picture->shapes->len; i++)
    if (picture_shape(picture, i)->kind == SHAPE_CURVE)
      append_curve(out, picture, picture_shape(picture, i), origin);
  for (size_t i = 0; i < picture->shapes->len; i++)
    if (picture_shape(picture, i)->kind != SHAPE_CURVE)
      append_solid(out, picture_shape(picture, i), origin);
  g_string_append_c(out, ']');
  return writer->picture_count++;
}

typedef struct StoredPicture {
  size_t number;
  Convention conventions;
} StoredPicture;

// Takes the picture and the key.
static const StoredPicture *remember(PageWriter *writer, char *key, Picture *picture) {
  StoredPicture *stored = g_new(StoredPicture, 1);
  *stored = (StoredPicture){add_picture(writer, picture), picture->conventions};
  g_hash_table_insert(writer->numbers, key, stored);
  picture_free(picture);
  return stored;
}

static const StoredPicture *store_panel(PageWriter *writer, const Panel *panel) {
  g_autofree char *key = panel->scene != NULL ? scene_describe(panel->scene)
                                              : g_strdup_printf("chart %zu", writer->picture_count);
  const StoredPicture *stored = g_hash_table_lookup(writer->numbers, key);
  return stored != NULL ? stored
                        : remember(writer, g_steal_pointer(&key),
                                   panel_picture(panel, LAYOUT_AUTOMATIC, writer->graphviz));
}

static size_t legend_number(PageWriter *writer, Convention conventions, const char *highlight) {
  g_autofree char *key = g_strdup_printf("legend %u %s", conventions, highlight);
  const StoredPicture *stored = g_hash_table_lookup(writer->numbers, key);
  if (stored == NULL)
    stored = remember(writer, g_steal_pointer(&key),
                      layout_legend(conventions, highlight, COLUMN_WIDTH));
  return stored->number;
}

// Returns the conventions that its panels use.
static Convention write_group(PageWriter *writer, const Group *group, const char *highlight) {
  GString *json = writer->json;
  Convention conventions = 0;
  json_begin_object(json, NULL);
  json_string(json, "name", group->name);
  json_string(json, "title", group->title);
  json_integer(json, "omitted", (int64_t)group->omitted);
  json_begin_array(json, "panels");
  for (size_t i = 0; i < group->panels->len; i++) {
    const Panel *panel = group_panel(group, i);
    const StoredPicture *stored = store_panel(writer, panel);
    g_autofree char *caption = panel_caption(panel);
    conventions |= stored->conventions;
    json_begin_object(json, NULL);
    json_integer(json, "picture", (int64_t)stored->number);
    json_integer(json, "legend", (int64_t)legend_number(writer, stored->conventions, highlight));
    json_integer(json, "count", (int64_t)panel->structures);
    if (caption != NULL)
      json_string(json, "caption", caption);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
  return conventions;
}

static void write_figure_set(PageWriter *writer, const char *key, const FigureSet *figure_set) {
  GString *json = writer->json;
  if (figure_set == NULL)
    return;
  json_begin_object(json, key);
  json_string(json, "title", figure_set->title);
  json_string(json, "remark", figure_set->remark);
  json_bool(json, "sequence", figure_set->is_sequence);
  Convention conventions = 0;
  json_begin_array(json, "groups");
  for (size_t i = 0; i < figure_set->groups->len; i++)
    conventions |= write_group(writer, figure_set_group(figure_set, i), figure_set->highlight);
  json_end_array(json);
  json_integer(json, "legend", (int64_t)legend_number(writer, conventions, figure_set->highlight));
  json_end_object(json);
}

static void write_sources(PageWriter *writer, const ClaimFigures *figures) {
  GString *json = writer->json;
  json_begin_array(json, "listings");
  FOR_EACH (const SourceListing, listing, figures->listings) {
    json_begin_object(json, NULL);
    json_integer(json, "pane", (int64_t)listing->pane);
    json_string(json, "title", listing->title);
    json_integer(json, "first", listing->first_line);
    json_string(json, "text", listing->text);
    json_end_object(json);
  }
  json_end_array(json);
  json_begin_array(json, "lines");
  FOR_EACH (const LineView, view, figures->lines) {
    json_begin_object(json, NULL);
    json_integer(json, "listing", (int64_t)view->listing);
    json_integer(json, "line", view->line);
    json_bool(json, "blamed", view->blamed);
    write_figure_set(writer, "structures", view->structures);
    write_figure_set(writer, "stages", view->stages);
    json_end_object(json);
  }
  json_end_array(json);
}

static void write_claim(PageWriter *writer, const ClaimFigures *figures) {
  GString *json = writer->json;
  json_begin_object(json, NULL);
  json_string(json, "file", figures->file);
  json_string(json, "name", figures->name);
  json_string(json, "verdict", verdict_name(figures->verdict));
  json_string(json, "text", figures->text);
  json_begin_array(json, "views");
  for (size_t i = 0; i < figures->views->len; i++)
    write_figure_set(writer, NULL, figures->views->pdata[i]);
  json_end_array(json);
  write_sources(writer, figures);
  json_end_object(json);
}

static void write_palette(GString *json, const char *key, Palette palette) {
  json_begin_array(json, key);
  for (int ink = 0; ink < INK_COUNT; ink++)
    json_string(json, NULL, palette_colour(palette, ink));
  json_end_array(json);
}

void claim_figures_format_html(const GPtrArray *claims, GString *out) {
  g_autoptr(GString) json = g_string_new(NULL);
  g_autoptr(GString) pictures = g_string_new("[");
  g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr(Graphviz) graphviz = graphviz_new();
  PageWriter writer = {json, pictures, numbers, 0, graphviz};
  json_begin_object(json, NULL);
  write_palette(json, "grey", PALETTE_GREY);
  write_palette(json, "colour", PALETTE_COLOUR);
  json_begin_array(json, "claims");
  for (size_t i = 0; i < claims->len; i++)
    write_claim(&writer, claims->pdata[i]);
  json_end_array(json);
  json_raw(json, "pictures", g_string_append_c(pictures, ']')->str);
  json_end_object(json);

  const char *text = (const char *)page;
  const char *marker = strstr(text, data_marker);
  g_string_append_len(out, text, marker - text);
  g_string_append_len(out, json->str, (gssize)json->len);
  g_string_append(out, marker + strlen(data_marker));
}
