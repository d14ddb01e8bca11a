// The plug-in that is linked against cairo and Pango, and paints a picture as a PDF or a PNG.
#include "base/each.h"
#include "base/plugin.h"
#include "figure/write.h"

#include <cairo-pdf.h>
#include <pango/pangocairo.h>

#define PNG_DOTS_PER_INCH 300.0
#define PNG_MOST_PIXELS 30000.0 // along a side; cairo's limit is 32767
#define PNG_LARGEST_AREA 2e8

typedef struct Painter {
  const Picture *picture;
  Palette palette;
  cairo_t *cairo;
  PangoLayout *line;
} Painter;

static void set_ink(const Painter *painter, Ink ink) {
  PangoColor colour = {0};
  pango_color_parse(&colour, palette_colour(painter->palette, ink));
  cairo_set_source_rgb(painter->cairo, colour.red / 65535.0, colour.green / 65535.0,
                       colour.blue / 65535.0);
}

static void stroke(const Painter *painter, const Shape *shape) {
  set_ink(painter, shape->ink);
  cairo_set_line_width(painter->cairo, shape->pen);
  cairo_set_dash(painter->cairo, (double[]){DASH_LENGTH, DASH_GAP}, shape->dashed ? 2 : 0, 0);
  cairo_stroke(painter->cairo);
}

static void paint_curve(const Painter *painter, const Shape *curve) {
  cairo_t *cairo = painter->cairo;
  const Vector *points = picture_curve_points(painter->picture, curve);
  cairo_move_to(cairo, points[0].x, points[0].y);
  for (const Vector *p = points + 1; p < points + curve->point_count; p += 3)
    cairo_curve_to(cairo, p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y);
  stroke(painter, curve);
  if (!curve->arrow)
    return;
  Vector corners[3];
  picture_arrow_corners(painter->picture, curve, corners);
  for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
    cairo_line_to(cairo, corners[i].x, corners[i].y);
  cairo_fill(cairo);
}

// Four quarter circles, clockwise from the bottom right.
static void paint_outline(const Painter *painter, const Shape *shape, Box box, Ink fill) {
  double radius = shape_corner_radius(shape, box);
  Box centres = box_grow(box, -radius);
  cairo_new_path(painter->cairo);
  for (int corner = 0; corner < 4; corner++)
    cairo_arc(painter->cairo, corner % 3 == 0 ? centres.right : centres.left,
              corner < 2 ? centres.bottom : centres.top, radius, corner * G_PI_2,
              (corner + 1) * G_PI_2);
  cairo_close_path(painter->cairo);
  set_ink(painter, fill);
  cairo_fill_preserve(painter->cairo);
  stroke(painter, shape);
}

static void paint_text(const Painter *painter, const Shape *shape) {
  PangoFontDescription *font = pango_font_description_from_string(FONT_FAMILY);
  pango_font_description_set_absolute_size(font, shape->font.size * PANGO_SCALE);
  pango_font_description_set_weight(font,
                                    shape->font.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_font_description_set_style(font,
                                   shape->font.italic ? PANGO_STYLE_ITALIC : PANGO_STYLE_NORMAL);
  pango_layout_set_font_description(painter->line, font);
  pango_font_description_free(font);
  set_ink(painter, shape->text_ink);
  g_auto(GStrv) lines = g_strsplit(shape->text, "\n", -1);
  for (size_t i = 0; lines[i]; i++) {
    pango_layout_set_text(painter->line, lines[i], -1);
    int width = 0;
    pango_layout_get_size(painter->line, &width, NULL);
    Vector anchor = shape_line_anchor(shape, i);
    double indent = shape->flush_left ? 0 : pango_units_to_double(width) / 2;
    cairo_move_to(painter->cairo, anchor.x - indent, anchor.y);
    pango_cairo_show_layout_line(painter->cairo, pango_layout_get_line_readonly(painter->line, 0));
  }
}

// Text is measured without hinting, so that it has the widths that the layout assumed.
static PangoLayout *line_new(cairo_t *cairo) {
  PangoContext *context = pango_cairo_create_context(cairo);
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options(context, options);
  cairo_font_options_destroy(options);
  pango_context_set_round_glyph_positions(context, false);
  pango_context_set_language(context, pango_language_from_string("en"));
  PangoLayout *line = pango_layout_new(context);
  g_object_unref(context);
  return line;
}

// `scale` is the size of a picture's unit on the surface.
static cairo_status_t paint_page(const Picture *picture, Palette palette, cairo_surface_t *surface,
                                 double scale) {
  Box page = picture_page(picture);
  cairo_t *cairo = cairo_create(surface);
  cairo_scale(cairo, scale, scale);
  cairo_translate(cairo, -page.left, -page.top);
  Painter painter = {picture, palette, cairo, line_new(cairo)};
  set_ink(&painter, INK_PAPER);
  cairo_paint(cairo);
  FOR_EACH_VALUE (const Shape, shape, picture->shapes)
    if (shape->kind == SHAPE_CURVE)
      paint_curve(&painter, shape);
  FOR_EACH_VALUE (const Shape, shape, picture->shapes) {
    if (shape->doubled)
      paint_outline(&painter, shape, shape->bounds, INK_PAPER);
    if (shape->kind == SHAPE_CIRCLE || shape->kind == SHAPE_BOX)
      paint_outline(&painter, shape, shape_inner_box(shape), shape->fill);
    if (shape->kind != SHAPE_CURVE)
      paint_text(&painter, shape);
  }
  cairo_status_t status = cairo_status(cairo);
  g_object_unref(painter.line);
  cairo_destroy(cairo);
  return status;
}

static cairo_status_t append_bytes(void *out, const unsigned char *bytes, unsigned length) {
  g_string_append_len(out, (const char *)bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t paint_pdf(const Picture *picture, Palette palette, GString *out) {
  Box page = picture_page(picture);
  cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
      append_bytes, out, box_width(page) / UNITS_PER_POINT, box_height(page) / UNITS_PER_POINT);
  // Every pdflatex includes this version. Without a date, the same picture gives the same bytes.
  cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_4);
  cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
  cairo_status_t status = paint_page(picture, palette, surface, 1 / UNITS_PER_POINT);
  cairo_surface_finish(surface);
  status = status ? status : cairo_surface_status(surface);
  cairo_surface_destroy(surface);
  return status;
}

static cairo_status_t paint_png(const Picture *picture, Palette palette, GString *out) {
  double width = box_width(picture_page(picture));
  double height = box_height(picture_page(picture));
  double scale = MIN(PNG_MOST_PIXELS / MAX(width, height), sqrt(PNG_LARGEST_AREA / width / height));
  scale = MIN(scale, PNG_DOTS_PER_INCH / 72 / UNITS_PER_POINT);
  cairo_surface_t *surface = cairo_image_surface_create(
      CAIRO_FORMAT_RGB24, (int)ceil(width * scale), (int)ceil(height * scale));
  cairo_status_t status = paint_page(picture, palette, surface, scale);
  status = status ? status : cairo_surface_write_to_png_stream(surface, append_bytes, out);
  cairo_surface_destroy(surface);
  return status;
}

static bool paint(const Picture *picture, Format format, Palette palette, GString *out,
                  GError **error) {
  g_assert(format == FORMAT_PDF || format == FORMAT_PNG);
  cairo_status_t status = (format == FORMAT_PDF ? paint_pdf : paint_png)(picture, palette, out);
  if (status != CAIRO_STATUS_SUCCESS)
    g_set_error(error, FIGURE_ERROR, 0, "cairo could not paint this figure: %s",
                cairo_status_to_string(status));
  return status == CAIRO_STATUS_SUCCESS;
}

PLUGIN_EXPORT const CairoPlugin cairo_plugin = {paint};
