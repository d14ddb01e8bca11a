// Writes a picture in each of the output formats. The same picture always gives the same bytes.
#pragma once

#include "figure/graphviz.h"
#include "figure/picture.h"

typedef enum Format { FORMAT_DOT, FORMAT_SVG, FORMAT_PDF, FORMAT_PNG, FORMAT_TIKZ } Format;

// White space around a picture.
#define PICTURE_PADDING 10.0

// `name` is a file suffix without its dot, in either case. Returns false for an unknown one.
bool format_from_name(const char *name, Format *format);
const char *format_suffix(Format format);

// Appends the bytes of the file. DOT and TikZ cannot fail, and do not use `graphviz`.
bool picture_write(const Picture *picture, Format format, Palette palette, Graphviz *graphviz,
                   GString *out, GError **error);

// The graph has all its positions, so that Graphviz only paints it. It is to be printed `scale`
// times as large as its coordinates say.
Agraph_t *picture_to_graph(const Picture *picture, Palette palette, double scale);

bool picture_write_pdf(const Picture *picture, Palette palette, Graphviz *graphviz, GString *out,
                       GError **error);

// A TeX file that can be compiled alone, or be \input into a document that loads TikZ.
void picture_write_tikz(const Picture *picture, Palette palette, GString *out);
