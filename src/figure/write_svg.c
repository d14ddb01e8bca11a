// A picture as SVG, at its printed size and with text that can be searched and edited.
//
// Cairo would turn the text into outlines. Graphviz scales an SVG the wrong way in some versions,
// and its dashes are so close that an edge of value 1/2 looks solid in print.
#include "base/each.h"
#include "figure/write.h"

static void append_attribute(GString *out, const char *name, double value, const char *unit) {
  g_string_append_printf(out, " %s=\"", name);
  append_number(out, value, 2);
  g_string_append_printf(out, "%s\"", unit);
}

static void append_pair(GString *out, const char *before, Vector pair) {
  append_number(g_string_append(out, before), pair.x, 2);
  append_number(g_string_append_c(out, ' '), pair.y, 2);
}

static void end_stroked(GString *out, Palette palette, const Shape *shape, const char *fill) {
  append_attribute(out, "stroke-width", shape->pen, "");
  if (shape->dashed)
    g_string_append_printf(out, " stroke-dasharray=\"%d %d\"", DASH_LENGTH, DASH_GAP);
  g_string_append_printf(out, " stroke=\"%s\" fill=\"%s\"/>\n", palette_colour(palette, shape->ink),
                         fill);
}

static void append_curve(GString *out, Palette palette, const Picture *picture,
                         const Shape *curve) {
  const Vector *points = picture_curve_points(picture, curve);
  for (size_t i = 0; i < curve->point_count; i++)
    append_pair(out, i == 0 ? "<path d=\"M" : i == 1 ? " C" : " ", points[i]);
  end_stroked(g_string_append_c(out, '"'), palette, curve, "none");
  if (!curve->arrow)
    return;
  Vector corners[3];
  picture_arrow_corners(picture, curve, corners);
  for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
    append_pair(out, i == 0 ? "<polygon points=\"" : " ", corners[i]);
  g_string_append_printf(out, "\" fill=\"%s\"/>\n", palette_colour(palette, curve->ink));
}

static void begin_rectangle(GString *out, Box box) {
  append_attribute(g_string_append(out, "<rect"), "x", box.left, "");
  append_attribute(out, "y", box.top, "");
  append_attribute(out, "width", box_width(box), "");
  append_attribute(out, "height", box_height(box), "");
}

static void append_outline(GString *out, Palette palette, const Shape *shape, Box box, Ink fill) {
  begin_rectangle(out, box);
  append_attribute(out, "rx", shape_corner_radius(shape, box), "");
  end_stroked(out, palette, shape, palette_colour(palette, fill));
}

static void append_text(GString *out, Palette palette, const Shape *shape) {
  g_auto(GStrv) lines = g_strsplit(shape->text, "\n", -1);
  for (size_t i = 0; lines[i]; i++) {
    Vector anchor = shape_line_anchor(shape, i);
    append_attribute(g_string_append(out, "<text xml:space=\"preserve\""), "x", anchor.x, "");
    append_attribute(out, "y", anchor.y, "");
    append_attribute(out, "font-size", shape->font.size, "");
    g_autofree char *escaped = g_markup_escape_text(lines[i], -1);
    g_string_append_printf(out, "%s%s%s fill=\"%s\">%s</text>\n",
                           shape->flush_left ? "" : " text-anchor=\"middle\"",
                           shape->font.bold ? " font-weight=\"bold\"" : "",
                           shape->font.italic ? " font-style=\"italic\"" : "",
                           palette_colour(palette, shape->text_ink), escaped);
  }
}

void picture_write_svg(const Picture *picture, Palette palette, GString *out) {
  Box page = picture_page(picture);
  g_string_append(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                       "<svg xmlns=\"http://www.w3.org/2000/svg\"");
  append_attribute(out, "width", box_width(page) / UNITS_PER_POINT, "pt");
  append_attribute(out, "height", box_height(page) / UNITS_PER_POINT, "pt");
  append_pair(out, " viewBox=\"", (Vector){page.left, page.top});
  append_pair(out, " ", (Vector){box_width(page), box_height(page)});
  g_string_append(out, "\" font-family=\"" FONT_FAMILY ", Helvetica, sans-serif\">\n");
  begin_rectangle(out, page);
  g_string_append_printf(out, " fill=\"%s\"/>\n", palette_colour(palette, INK_PAPER));
  FOR_EACH_VALUE (const Shape, shape, picture->shapes)
    if (shape->kind == SHAPE_CURVE)
      append_curve(out, palette, picture, shape);
  FOR_EACH_VALUE (const Shape, shape, picture->shapes) {
    if (shape->doubled)
      append_outline(out, palette, shape, shape->bounds, INK_PAPER);
    if (shape->kind == SHAPE_CIRCLE || shape->kind == SHAPE_BOX)
      append_outline(out, palette, shape, shape_inner_box(shape), shape->fill);
    if (shape->kind != SHAPE_CURVE)
      append_text(out, palette, shape);
  }
  g_string_append(out, "</svg>\n");
}
