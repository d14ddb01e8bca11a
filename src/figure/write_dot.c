// A picture as a Graphviz graph: cells and names are nodes, arrows and links are edges.
//
// The graph asks for the engine nop2, which moves nothing, so plain `dot -Tpdf` paints it as it is.
#include "base/each.h"
#include "figure/graphviz.h"
#include "figure/write.h"

#include <string.h>

typedef struct DotBuilder {
  const Picture *picture;
  Palette palette;
  Box page;
  Agraph_t *graph;
  Agnode_t **nodes; // by shape
} DotBuilder;

// Graphviz's y axis points up.
static void append_point(const DotBuilder *builder, GString *out, Vector point) {
  append_number(out, point.x - builder->page.left, 1);
  g_string_append_c(out, ',');
  append_number(out, builder->page.bottom - point.y, 1);
}

static void set_point(const DotBuilder *builder, void *object, const char *name, Vector point) {
  g_autoptr(GString) text = g_string_new(NULL);
  append_point(builder, text, point);
  agraph_set(object, name, text->str);
}

static void set_ink(const DotBuilder *builder, void *object, const char *name, Ink ink) {
  if (ink != INK_BLACK)
    agraph_set(object, name, palette_colour(builder->palette, ink));
}

// In a plain label, Graphviz gives a meaning to backslashes and to HTML's entities.
static const char *escape_of(char character, bool html) {
  static const char *const escapes[] = {
      ['\n'] = "\\n", ['\\'] = "\\\\", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};
  if (html && character == '\n')
    return "<br/>";
  return (guchar)character < G_N_ELEMENTS(escapes) ? escapes[(guchar)character] : NULL;
}

// Graphviz's idea of a text's width differs a little from ours. To keep its left edge in place, the
// text is left-justified in a box with room to spare.
static Box label_box(const DotBuilder *builder, const Shape *shape) {
  Box box = shape->bounds;
  if (shape->flush_left)
    box.right = MIN(box.right + 0.04 * box_width(box) + 4, builder->page.right);
  return box;
}

static void set_label(const DotBuilder *builder, void *object, const Shape *shape) {
  Font font = shape->font;
  bool html = (font.bold || font.italic) && *shape->text != '\0';
  g_autoptr(GString) label = g_string_new(NULL);
  for (const char *at = shape->text; *at != '\0'; at++) {
    if (escape_of(*at, html) != NULL)
      g_string_append(label, escape_of(*at, html));
    else
      g_string_append_c(label, *at);
  }
  if (html && font.italic)
    g_string_append(g_string_prepend(label, "<i>"), "</i>");
  if (html && font.bold)
    g_string_append(g_string_prepend(label, "<b>"), "</b>");
  if (html && shape->flush_left) {
    g_autofree char *text = g_strdup(label->str);
    g_string_printf(label,
                    "<table border=\"0\" cellspacing=\"0\" cellpadding=\"0\"><tr><td width=\"%d\" "
                    "align=\"left\">%s</td></tr></table>",
                    (int)box_width(label_box(builder, shape)), text);
  } else if (shape->flush_left) {
    g_string_append(label, "\\l");
  }
  (html ? agraph_set_html : agraph_set)(object, "label", label->str);
  agraph_set_number(object, "fontsize", shape->font.size);
  set_ink(builder, object, "fontcolor", shape->text_ink);
}

static Agnode_t *add_node(const DotBuilder *builder, Vector centre) {
  g_autofree char *name = g_strdup_printf("n%d", agnnodes(builder->graph));
  Agnode_t *node = agnode(builder->graph, name, 1);
  set_point(builder, node, "pos", centre);
  return node;
}

static Agnode_t *add_shape_node(const DotBuilder *builder, const Shape *shape) {
  Box box = label_box(builder, shape);
  Agnode_t *node = add_node(builder, box_centre(box));
  Box inner = box_grow(box, shape->doubled ? -SUMMARY_RING : 0);
  agraph_set_number(node, "width", box_width(inner) / 72);
  agraph_set_number(node, "height", box_height(inner) / 72);
  set_label(builder, node, shape);
  if (shape->kind == SHAPE_TEXT)
    return node;
  agraph_set(node, "shape", shape->kind == SHAPE_CIRCLE ? "circle" : "box");
  g_autofree char *style = g_strconcat("filled", shape->kind == SHAPE_BOX ? ",rounded" : "",
                                       shape->dashed ? ",dashed" : "", NULL);
  agraph_set(node, "style", style);
  agraph_set(node, "fillcolor", palette_colour(builder->palette, shape->fill));
  set_ink(builder, node, "color", shape->ink);
  agraph_set_number(node, "penwidth", shape->pen);
  if (shape->doubled)
    agraph_set(node, "peripheries", "2");
  return node;
}

static Agnode_t *add_anchor(const DotBuilder *builder, Vector point) {
  Agnode_t *node = add_node(builder, point);
  agraph_set(node, "label", "");
  agraph_set(node, "width", "0.01");
  agraph_set(node, "height", "0.01");
  agraph_set(node, "fixedsize", "true");
  return node;
}

// Graphviz paints edges in the order of their tails. So a link that an arrow may cross gets a tail
// of its own, ahead of all other nodes, and lies underneath.
static bool must_lie_underneath(const Picture *picture, const Shape *link) {
  for (size_t i = 0; i < picture->shapes->len && link->ink == INK_LINK; i++) {
    const Shape *other = picture_shape(picture, i);
    if (other->arrow && boxes_overlap(other->bounds, link->bounds))
      return true;
  }
  return false;
}

// Appends all but the first point of a cubic piece. Graphviz widens the page to hold every control
// point, and then shrinks the figure, so a piece with one outside the page is cut in halves.
static void append_piece(const DotBuilder *builder, GString *spline, const Vector *piece,
                         int cuts_left) {
  if (cuts_left == 0 ||
      (box_distance(builder->page, piece[1]) == 0 && box_distance(builder->page, piece[2]) == 0)) {
    for (size_t i = 1; i < 4; i++)
      append_point(builder, g_string_append_c(spline, ' '), piece[i]);
    return;
  }
  Vector middle = point_between(piece[1], piece[2], 0.5);
  Vector halves[7] = {[0] = piece[0],
                      [1] = point_between(piece[0], piece[1], 0.5),
                      [3] = bezier_at(piece, 0.5),
                      [5] = point_between(piece[2], piece[3], 0.5),
                      [6] = piece[3]};
  halves[2] = point_between(halves[1], middle, 0.5);
  halves[4] = point_between(middle, halves[5], 0.5);
  append_piece(builder, spline, halves, cuts_left - 1);
  append_piece(builder, spline, halves + 3, cuts_left - 1);
}

static void add_edge(const DotBuilder *builder, const Shape *curve, Agnode_t *own_tail) {
  const Vector *points = picture_curve_points(builder->picture, curve);
  Agnode_t *tail = own_tail != NULL          ? own_tail
                   : curve->tail == NO_SHAPE ? add_anchor(builder, points[0])
                                             : builder->nodes[curve->tail];
  Agnode_t *head =
      curve->head == NO_SHAPE ? add_anchor(builder, curve->tip) : builder->nodes[curve->head];
  Agedge_t *edge = agedge(builder->graph, tail, head, NULL, 1);
  g_autoptr(GString) spline = g_string_new(NULL);
  if (curve->arrow) {
    // Graphviz outlines the head with the edge's pen, which makes it longer.
    double length = arrow_length(curve->pen) - 0.7 * curve->pen;
    Vector base = points[curve->point_count - 1];
    append_point(builder, g_string_append(spline, "e,"),
                 point_step(base, vector_direction(base, curve->tip), length));
    agraph_set_number(edge, "arrowsize", length / 10);
  } else {
    agraph_set(edge, "dir", "none");
  }
  append_point(builder, g_string_append(spline, curve->arrow ? " " : ""), points[0]);
  for (size_t i = 0; i + 3 < curve->point_count; i += 3)
    append_piece(builder, spline, points + i, 4);
  agraph_set(edge, "pos", spline->str);
  agraph_set_number(edge, "penwidth", curve->pen);
  set_ink(builder, edge, "color", curve->ink);
  if (curve->dashed)
    agraph_set(edge, "style", "dashed");
  if (curve->label != NO_SHAPE) {
    const Shape *label = picture_shape(builder->picture, curve->label);
    set_label(builder, edge, label);
    set_point(builder, edge, "lp", box_centre(label->bounds));
  }
}

static void set_defaults(const DotBuilder *builder) {
  static const struct {
    int kind;
    const char *name;
    const char *value;
  } defaults[] = {{AGRAPH, "layout", "nop2"},        {AGRAPH, "outputorder", "edgesfirst"},
                  {AGRAPH, "margin", "0"},           {AGRAPH, "pad", "0"},
                  {AGNODE, "fontname", FONT_FAMILY}, {AGNODE, "shape", "plaintext"},
                  {AGNODE, "fixedsize", "shape"},    {AGNODE, "margin", "0"},
                  {AGNODE, "label", "\\N"},          {AGEDGE, "fontname", FONT_FAMILY}};
  for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++)
    agattr(builder->graph, defaults[i].kind, (char *)defaults[i].name, (char *)defaults[i].value);
  g_autoptr(GString) corner = g_string_new("0,0,");
  append_point(builder, corner, (Vector){builder->page.right, builder->page.top});
  agraph_set(builder->graph, "bb", corner->str);
  g_autoptr(GString) size = g_string_new(NULL);
  append_number(size, box_width(builder->page) / UNITS_PER_POINT / 72, 3);
  append_number(g_string_append_c(size, ','), box_height(builder->page) / UNITS_PER_POINT / 72, 3);
  agraph_set(builder->graph, "size", size->str);
}

void picture_write_dot(const Picture *picture, Palette palette, GString *out) {
  size_t count = picture->shapes->len;
  g_autofree Agnode_t **nodes = g_new0(Agnode_t *, count + 1);
  DotBuilder builder = {picture, palette, picture_page(picture), agraph_new("figure"), nodes};
  set_defaults(&builder);
  g_autofree bool *is_label = g_new0(bool, count + 1);
  for (size_t i = 0; i < count; i++) {
    const Shape *curve = picture_shape(picture, i);
    if (curve->kind == SHAPE_CURVE && curve->label != NO_SHAPE)
      is_label[curve->label] = true;
    if (curve->kind == SHAPE_CURVE && must_lie_underneath(picture, curve))
      nodes[i] = add_anchor(&builder, picture_curve_points(picture, curve)[0]);
  }
  FOR_EACH_VALUE (const Shape, shape, picture->shapes)
    if (shape->kind != SHAPE_CURVE && !is_label[shape_index])
      nodes[shape_index] = add_shape_node(&builder, shape);
  FOR_EACH_VALUE (const Shape, shape, picture->shapes)
    if (shape->kind == SHAPE_CURVE)
      add_edge(&builder, shape, nodes[shape_index]);
  // Graphviz fits the page to the nodes; these two keep its corners.
  add_anchor(&builder, (Vector){builder.page.left, builder.page.top});
  add_anchor(&builder, (Vector){builder.page.right, builder.page.bottom});
  agraph_write(builder.graph, out);
  agraph_free(builder.graph);
}
