// A picture as TikZ, in the sans-serif font of the document that includes it.
#include "base/each.h"
#include "figure/write.h"

#include <string.h>

static const char *const ink_names[INK_COUNT] = {"tvlablack", "tvlapaper",   "tvlalink",
                                                 "tvlabrand", "tvlafaint",   "tvlapale",
                                                 "tvlamark",  "tvlamarkfill"};

// LaTeX makes \@nodocument \relax at \begin{document}, which tells the two uses of the file apart.
static const char opening[] =
    "% Compile this file with pdflatex, or \\input it into a document that has "
    "\\usepackage{tikz}.\n"
    "\\expandafter\\ifx\\csname @nodocument\\endcsname\\relax\n"
    "  \\def\\tvlabegin{\\begingroup}\\def\\tvlaend{\\endgroup}%\n"
    "\\else\n"
    "  \\def\\tvlabegin{\\documentclass{article}\\usepackage{tikz}%\n"
    "    \\csname pdfinfoomitdate\\endcsname=1 \\csname pdftrailerid\\endcsname{}%\n"
    "    \\begin{document}\\setbox0\\hbox\\bgroup}%\n"
    "  \\def\\tvlaend{\\egroup\\pdfpagewidth\\wd0 \\pdfpageheight\\ht0 \\hoffset-1in "
    "\\voffset-1in\n"
    "    \\shipout\\box0 \\end{document}}%\n"
    "\\fi\n"
    "\\tvlabegin\n";

static const struct {
  gunichar character;
  const char *tex;
} escapes[] = {{'#', "\\#"},
               {'$', "\\symbol{36}"},
               {'%', "\\%"},
               {'&', "\\&"},
               {'_', "\\_"},
               {'{', "$\\{$"},
               {'}', "$\\}$"},
               {'\\', "$\\backslash$"},
               {'^', "\\^{}"},
               {'~', "$\\sim$"},
               {'<', "$<$"},
               {'>', "$>$"},
               {'|', "$|$"},
               {'[', "{[}"},
               {'*', "{*}"},
               {'-', "{-}"},
               {'"', "''"},
               {'`', "{`}"},
               {'\n', "\\\\"},
               {0xbd, "${}^1\\!/\\!{}_2$"},
               {0x2026, "\\dots{}"},
               {0x2192, "$\\to$"},
               {0x2260, "$\\neq$"},
               {0x2191, "$\\uparrow$"},
               {0x2193, "$\\downarrow$"},
               {0x2264, "$\\leq$"},
               {0x2265, "$\\geq$"}};

static void append_character(GString *out, gunichar character) {
  for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++) {
    if (escapes[i].character == character) {
      g_string_append(out, escapes[i].tex);
      return;
    }
  }
  if (character < 0x80) {
    g_string_append_c(out, (char)character);
  } else if (character >= 0x2080 && character <= 0x2089) {
    g_string_append_printf(out, "\\textsubscript{%u}", character - 0x2080);
  } else {
    // pdflatex stops at most other characters, so they become the nearest ASCII, or "?".
    char utf8[8] = {0};
    g_unichar_to_utf8(character, utf8);
    g_autofree char *ascii = g_str_to_ascii(utf8, "C");
    for (const char *at = ascii; *at != '\0'; at++)
      append_character(out, (guchar)*at);
  }
}

static void append_point(GString *out, Vector point) {
  append_number(g_string_append_c(out, '('), point.x, 1);
  append_number(g_string_append_c(out, ','), point.y, 1);
  g_string_append_c(out, ')');
}

static void append_length(GString *out, double units) {
  append_number(out, units / UNITS_PER_POINT, 2);
  g_string_append(out, "pt");
}

static void begin_drawing(GString *out, const Shape *shape) {
  g_string_append_printf(out, "\\draw[%s, line width=", ink_names[shape->ink]);
  append_length(out, shape->pen);
  if (shape->dashed)
    g_string_append(out, ", dash pattern=on 2pt off 1.6pt");
  if (shape->kind == SHAPE_BOX)
    g_string_append(out, ", rounded corners=3pt");
  if (shape->kind != SHAPE_CURVE)
    g_string_append_printf(out, ", fill=%s", ink_names[shape->fill]);
  g_string_append(out, "] ");
}

static void append_curve(GString *out, const Picture *picture, const Shape *curve) {
  static const char *const joints[] = {" .. ", " .. controls ", " and "};
  const Vector *points = picture_curve_points(picture, curve);
  begin_drawing(out, curve);
  for (size_t i = 0; i < curve->point_count; i++)
    append_point(g_string_append(out, i == 0 ? "" : joints[i % 3]), points[i]);
  g_string_append(out, ";\n");
  if (!curve->arrow)
    return;
  Vector corners[3];
  picture_arrow_corners(picture, curve, corners);
  g_string_append_printf(out, "\\filldraw[%s] ", ink_names[curve->ink]);
  for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
    append_point(out, corners[i]);
    g_string_append(out, " -- ");
  }
  g_string_append(out, "cycle;\n");
}

static void append_circle(GString *out, Shape circle, double inset, Ink fill) {
  circle.fill = fill;
  begin_drawing(out, &circle);
  append_point(out, box_centre(circle.bounds));
  append_length(g_string_append(out, " circle[radius="), box_width(circle.bounds) / 2 - inset);
  g_string_append(out, "];\n");
}

static void append_rectangle(GString *out, Box box) {
  append_point(out, (Vector){box.left, box.top});
  append_point(g_string_append(out, " rectangle "), (Vector){box.right, box.bottom});
  g_string_append(out, ";\n");
}

// Each line stands on a computed baseline, so that the document's fonts cannot shift it.
static void append_text(GString *out, const Shape *shape) {
  Font font = shape->font;
  g_auto(GStrv) lines = g_strsplit(shape->text, "\n", -1);
  for (size_t i = 0; lines[i]; i++) {
    g_string_append_printf(out, "\\node[%s%s] at ", ink_names[shape->text_ink],
                           shape->flush_left ? ", anchor=base west" : "");
    append_point(out, shape_line_anchor(shape, i));
    append_length(g_string_append(out, " {\\tvlatext{"), font.size);
    append_length(g_string_append(out, "}{"), text_width(lines[i], font) + 3);
    g_string_append_printf(out, "}{%s",
                           font.bold     ? "\\bfseries "
                           : font.italic ? "\\slshape "
                                         : "");
    for (const char *at = lines[i]; *at != '\0'; at = g_utf8_next_char(at))
      append_character(out, g_utf8_get_char(at));
    g_string_append(out, "}};\n");
  }
}

static void append_figure_shape(GString *out, const Shape *shape) {
  if (shape->kind == SHAPE_CIRCLE && shape->doubled)
    append_circle(out, *shape, 0, INK_PAPER);
  if (shape->kind == SHAPE_CIRCLE)
    append_circle(out, *shape, shape->doubled ? SUMMARY_RING : 0, shape->fill);
  if (shape->kind == SHAPE_BOX) {
    begin_drawing(out, shape);
    append_rectangle(out, shape->bounds);
  }
  append_text(out, shape);
}

void picture_write_tikz(const Picture *picture, Palette palette, GString *out) {
  g_string_append(out, opening);
  for (Ink ink = 0; (int)ink < INK_COUNT; ink++) {
    g_autofree char *colour = g_ascii_strup(palette_colour(palette, ink) + 1, -1);
    g_string_append_printf(out, "\\definecolor{%s}{HTML}{%s}%%\n", ink_names[ink], colour);
  }
  g_string_append(
      out, "% Size, greatest width, text. Text that is wider in this font is narrowed to fit.\n"
           "\\def\\tvlatext#1#2#3{\\sbox2{\\sffamily\\fontsize{#1}{#1}\\selectfont#3}%\n"
           "  \\ifdim\\wd2>#2\\resizebox{#2}{\\height}{\\usebox2}\\else\\usebox2\\fi}%\n"
           "\\begin{tikzpicture}[x=0.33333pt, y=-0.33333pt,\n"
           "    every node/.style={anchor=base, inner sep=0pt}]\n"
           "\\useasboundingbox ");
  append_rectangle(out, picture_page(picture));
  FOR_EACH_VALUE (const Shape, shape, picture->shapes)
    if (shape->kind == SHAPE_CURVE)
      append_curve(out, picture, shape);
  FOR_EACH_VALUE (const Shape, shape, picture->shapes)
    if (shape->kind != SHAPE_CURVE)
      append_figure_shape(out, shape);
  g_string_append(out, "\\end{tikzpicture}%\n\\tvlaend\n");
}
