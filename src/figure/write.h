// Writes a picture in each of the output formats. The same picture always gives the same bytes.
#pragma once

#include "figure/picture.h"

#define FIGURE_ERROR (g_quark_from_static_string("tvla3-figure"))

typedef enum Format { FORMAT_DOT, FORMAT_SVG, FORMAT_PDF, FORMAT_PNG, FORMAT_TIKZ } Format;

// `name` is a file suffix without its dot, in either case. Returns false for an unknown one.
bool format_from_name(const char *name, Format *format);
const char *format_suffix(Format format);

// Appends the bytes of the file. Only PDF and PNG can fail: they need the plug-in for cairo.
bool picture_write(const Picture *picture, Format format, Palette palette, GString *out,
                   GError **error);

// The graph has all its positions, so that Graphviz only paints it.
void picture_write_dot(const Picture *picture, Palette palette, GString *out);
void picture_write_svg(const Picture *picture, Palette palette, GString *out);
// A TeX file that can be compiled alone, or be \input into a document that loads TikZ.
void picture_write_tikz(const Picture *picture, Palette palette, GString *out);

// The plug-in that paints FORMAT_PDF and FORMAT_PNG.
typedef struct CairoPlugin {
  bool (*paint)(const Picture *picture, Format format, Palette palette, GString *out,
                GError **error);
} CairoPlugin;
