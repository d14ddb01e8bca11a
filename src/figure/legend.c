// The legend: a small sample of each convention that a figure uses, and a word for it.
#include "figure/draft.h"
#include "figure/layout.h"

#define SAMPLE_RADIUS 10.0
#define SAMPLE_LENGTH 44.0

static void draw_sample(Picture *picture, Convention convention) {
  Vector from = {0, 0};
  Vector to = {SAMPLE_LENGTH, 0};
  if (convention == CONVENTION_MAYBE) {
    picture_add_line(picture, from, to, mark_stroke(MARK_MAYBE));
  } else if (convention == CONVENTION_HIGHLIGHT) {
    size_t cell = picture_add_circle(picture, to, SAMPLE_RADIUS, "", FONT_LABEL);
    picture_shape(picture, cell)->ink = INK_HIGHLIGHT;
    picture_shape(picture, cell)->fill = INK_HIGHLIGHT_FILL;
    to.x -= SAMPLE_RADIUS + 1;
    picture_shape(picture, picture_add_line(picture, from, to, mark_stroke(MARK_HIGHLIGHT)))->head =
        cell;
  } else if (convention == CONVENTION_LINK) {
    picture_add_line(picture, from, (Vector){32, 0}, (Stroke){.ink = INK_LINK, .pen = 7});
  } else {
    Shape *circle =
        picture_shape(picture, picture_add_circle(picture, from, SAMPLE_RADIUS, "", FONT_LABEL));
    circle->doubled = convention == CONVENTION_SUMMARY;
    circle->fill = convention == CONVENTION_BRAND ? INK_BRAND : INK_PAPER;
  }
}

Picture *layout_legend(Convention conventions, const char *highlight, double width) {
  const struct {
    Convention convention;
    const char *word;
  } entries[] = {{CONVENTION_SUMMARY, "summary"},
                 {CONVENTION_BRAND, "branded"},
                 {CONVENTION_MAYBE, "maybe (½)"},
                 {CONVENTION_LINK, "corresponds"},
                 {CONVENTION_HIGHLIGHT, highlight}};
  Picture *legend = picture_new();
  Vector corner = {0, 0};
  for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
    if ((conventions & entries[i].convention) == 0)
      continue;
    g_autoptr(Picture) entry = picture_new();
    draw_sample(entry, entries[i].convention);
    Vector word = {picture_bounds(entry).right + 10, -FONT_LABEL.size / 2};
    picture_add_paragraph(entry, word, entries[i].word, FONT_LABEL, INK_BLACK);
    double entry_width = box_width(picture_bounds(entry));
    if (corner.x > 0 && corner.x + entry_width > width)
      corner = (Vector){0, corner.y + 30};
    picture_add_picture(legend, entry, corner);
    corner.x += entry_width + 28;
  }
  return legend;
}
