// Lets `dot` place a control-flow graph, and reads the result back as a picture.
//
// `dot` is told the size of each text, not the text, so the layout does not depend on fonts.
#include "figure/flowchart.h"

#include "figure/draft.h"
#include "figure/write.h"

#define TEXT_WIDTH 380.0
enum { MOST_ARROWS = 600 }; // `dot` may take minutes on more

typedef struct FlowArrow {
  size_t from;
  size_t to;
  char *label;
  Mark mark;
} FlowArrow;

struct Flowchart {
  GPtrArray *boxes; // their texts
  GArray *arrows;   // FlowArrow
};

static void flow_arrow_clear(void *arrow) {
  g_free(((FlowArrow *)arrow)->label);
}

Flowchart *flowchart_new(void) {
  Flowchart *flowchart = g_new0(Flowchart, 1);
  flowchart->boxes = g_ptr_array_new_with_free_func(g_free);
  flowchart->arrows = g_array_new(FALSE, FALSE, sizeof(FlowArrow));
  g_array_set_clear_func(flowchart->arrows, flow_arrow_clear);
  return flowchart;
}

void flowchart_free(Flowchart *flowchart) {
  if (flowchart == NULL)
    return;
  g_ptr_array_unref(flowchart->boxes);
  g_array_unref(flowchart->arrows);
  g_free(flowchart);
}

void flowchart_add_box(Flowchart *flowchart, const char *text) {
  g_ptr_array_add(flowchart->boxes, text_wrap(text, FONT_LABEL, TEXT_WIDTH));
}

void flowchart_add_arrow(Flowchart *flowchart, size_t from, size_t to, const char *label,
                         bool highlighted) {
  Mark mark = highlighted ? MARK_HIGHLIGHT : MARK_NONE;
  FlowArrow arrow = {from, to, text_wrap(label, mark_font(FONT_LABEL, mark), TEXT_WIDTH), mark};
  g_array_append_val(flowchart->arrows, arrow);
}

static Box box_for_text(Vector centre, const char *text) {
  return box_around(centre, MAX(text_width(text, FONT_LABEL) + 26, 50),
                    text_height(text, FONT_LABEL) + 18);
}

static Agedge_t *add_edge(Agraph_t *graph, Agnode_t **nodes, const FlowArrow *arrow) {
  Agedge_t *edge = agedge(graph, nodes[arrow->from], nodes[arrow->to], NULL, 1);
  if (*arrow->label == '\0')
    return edge;
  Font font = mark_font(FONT_LABEL, arrow->mark);
  g_autofree char *table = g_strdup_printf("<table border=\"0\" fixedsize=\"true\" width=\"%d\" "
                                           "height=\"%d\"><tr><td></td></tr></table>",
                                           (int)text_width(arrow->label, font) + 30,
                                           (int)text_height(arrow->label, font) + 4);
  agraph_set_html(edge, "label", table);
  return edge;
}

// A spline is written "e,TIP POINT POINT ...". Returns NO_SHAPE if `dot` gave none.
static size_t add_curve(Picture *picture, Agedge_t *edge, Mark mark) {
  g_auto(GStrv) words = g_strsplit(agraph_get(edge, "pos"), " ", -1);
  size_t count = g_strv_length(words);
  if (count < 5 || count % 3 != 2 || !g_str_has_prefix(words[0], "e,"))
    return NO_SHAPE;
  g_autofree Vector *points = g_new(Vector, count);
  for (size_t i = 1; i < count; i++)
    points[i - 1] = agraph_read_point(words[i]);
  points[count - 2] = agraph_read_point(words[0] + 2);
  return picture_add_curve(picture, points, count - 1, mark_stroke(mark));
}

static void add_label(Picture *picture, Canvas *canvas, size_t curve, Agedge_t *edge,
                      const FlowArrow *arrow) {
  Font font = mark_font(FONT_LABEL, arrow->mark);
  double width = text_width(arrow->label, font);
  double height = text_height(arrow->label, font);
  Vector centre = agraph_read_point(agraph_get(edge, "lp"));
  Vector better;
  if (!canvas_has_room(canvas, box_around(centre, width, height), 2, NO_SHAPE) &&
      canvas_find_room_beside(canvas, curve, width, height, (Vector){1, 0}, LABEL_MARGIN, &better))
    centre = better;
  size_t label = picture_add_text(picture, centre, arrow->label, font, mark_ink(arrow->mark));
  picture_shape(picture, curve)->label = label;
}

static void read_back(const Flowchart *flowchart, Agnode_t **nodes, Agedge_t **edges,
                      Picture *picture) {
  for (size_t i = 0; i < flowchart->boxes->len; i++) {
    const char *text = flowchart->boxes->pdata[i];
    picture_add_box(picture, box_for_text(agraph_read_point(agraph_get(nodes[i], "pos")), text),
                    text, FONT_LABEL);
  }
  g_autofree size_t *curves = g_new0(size_t, flowchart->arrows->len + 1);
  for (size_t i = 0; i < flowchart->arrows->len; i++) {
    const FlowArrow *arrow = &g_array_index(flowchart->arrows, FlowArrow, i);
    curves[i] = add_curve(picture, edges[i], arrow->mark);
    if (curves[i] == NO_SHAPE)
      curves[i] = picture_add_line(picture, box_centre(picture_shape(picture, arrow->from)->bounds),
                                   box_centre(picture_shape(picture, arrow->to)->bounds),
                                   mark_stroke(arrow->mark));
    picture_shape(picture, curves[i])->tail = arrow->from;
    picture_shape(picture, curves[i])->head = arrow->to;
    picture->conventions |= arrow->mark == MARK_HIGHLIGHT ? CONVENTION_HIGHLIGHT : 0;
  }
  g_autoptr(Canvas) canvas = canvas_new(picture);
  for (size_t i = 0; i < flowchart->arrows->len; i++) {
    const FlowArrow *arrow = &g_array_index(flowchart->arrows, FlowArrow, i);
    if (*arrow->label != '\0')
      add_label(picture, canvas, curves[i], edges[i], arrow);
  }
}

Picture *flowchart_picture(const Flowchart *flowchart, Graphviz *graphviz) {
  g_autoptr(Agraph_t) graph = agraph_new("flow");
  agraph_set(graph, "nodesep", "0.5");
  agraph_set(graph, "ranksep", "0.45");
  g_autofree Agnode_t **nodes = g_new0(Agnode_t *, flowchart->boxes->len + 1);
  g_autofree Agedge_t **edges = g_new0(Agedge_t *, flowchart->arrows->len + 1);
  for (size_t i = 0; i < flowchart->boxes->len; i++) {
    Box box = box_for_text((Vector){0, 0}, flowchart->boxes->pdata[i]);
    nodes[i] = agraph_add_blank_node(graph, box_width(box), box_height(box));
  }
  for (size_t i = 0; i < flowchart->arrows->len; i++)
    edges[i] = add_edge(graph, nodes, &g_array_index(flowchart->arrows, FlowArrow, i));

  Picture *picture = picture_new();
  g_autoptr(GError) error = NULL;
  if (flowchart->arrows->len > MOST_ARROWS)
    g_set_error(&error, FIGURE_ERROR, 0, "Too large to draw: %u locations and %u edges",
                flowchart->boxes->len, flowchart->arrows->len);
  else if (graphviz_arrange(graphviz, graph, &error))
    read_back(flowchart, nodes, edges, picture);
  if (error != NULL)
    picture_add_paragraph(picture, (Vector){0, 0}, error->message, FONT_LABEL, INK_FAINT);
  return picture;
}
