// Chooses the writer for a format, and makes Graphviz's output reproducible.
#include "figure/write.h"

#include <string.h>

#define PNG_DOTS_PER_INCH 300.0
#define PNG_MOST_PIXELS 30000.0 // along a side; Cairo's limit is 32767
#define PNG_LARGEST_AREA 2e8

static const struct {
  const char *name;
  Format format;
} suffixes[] = {{"dot", FORMAT_DOT}, {"svg", FORMAT_SVG},  {"pdf", FORMAT_PDF},
                {"png", FORMAT_PNG}, {"tex", FORMAT_TIKZ}, {"tikz", FORMAT_TIKZ},
                {"gv", FORMAT_DOT}};

bool format_from_name(const char *name, Format *format) {
  for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
    if (g_ascii_strcasecmp(name, suffixes[i].name) == 0) {
      *format = suffixes[i].format;
      return true;
    }
  }
  return false;
}

const char *format_suffix(Format format) {
  size_t i = 0;
  while (suffixes[i].format != format)
    i++;
  return suffixes[i].name;
}

// Some versions of Graphviz scale an SVG the wrong way. So it is painted at full size, and only the
// size in its header is changed.
static void shrink_svg(GString *svg, size_t start) {
  static const char *const keys[] = {" width=\"", " height=\""};
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
    const char *header = strstr(svg->str + start, "<svg");
    const char *key = header == NULL ? NULL : strstr(header, keys[i]);
    if (key == NULL)
      return;
    const char *number = key + strlen(keys[i]);
    char *end = NULL;
    g_autoptr(GString) smaller = g_string_new(NULL);
    append_number(smaller, g_ascii_strtod(number, &end) / UNITS_PER_POINT, 2);
    gssize position = number - svg->str;
    g_string_insert(g_string_erase(svg, position, end - number), position, smaller->str);
  }
}

// Graphviz's SVG dashes are closer than those of its other formats, and look solid in print.
static void open_dashes(char *svg) {
  static const char close[] = "stroke-dasharray=\"5,2\"";
  for (char *at = strstr(svg, close); at != NULL; at = strstr(at + 1, close))
    at[strlen(close) - 2] = '5';
}

static double png_resolution(const Picture *picture) {
  Box bounds = box_grow(picture_bounds(picture), PICTURE_PADDING);
  double width = box_width(bounds) / UNITS_PER_POINT / 72;
  double height = box_height(bounds) / UNITS_PER_POINT / 72;
  double most =
      MIN(PNG_MOST_PIXELS / MAX(width, height), sqrt(PNG_LARGEST_AREA / (width * height)));
  return MIN(PNG_DOTS_PER_INCH, most);
}

bool picture_write(const Picture *picture, Format format, Palette palette, Graphviz *graphviz,
                   GString *out, GError **error) {
  if (format == FORMAT_TIKZ) {
    picture_write_tikz(picture, palette, out);
    return true;
  }
  if (format == FORMAT_PDF)
    return picture_write_pdf(picture, palette, graphviz, out, error);
  g_autoptr(Agraph_t) graph =
      picture_to_graph(picture, palette, format == FORMAT_SVG ? 1 : 1 / UNITS_PER_POINT);
  if (format == FORMAT_DOT) {
    agraph_write(graph, out);
    return true;
  }
  if (format == FORMAT_PNG)
    agraph_set_number(graph, "dpi", png_resolution(picture));
  size_t start = out->len;
  if (!graphviz_paint(graphviz, graph, format_suffix(format), out, error))
    return false;

  if (format == FORMAT_SVG) {
    shrink_svg(out, start);
    open_dashes(out->str + start);
  }
  return true;
}
