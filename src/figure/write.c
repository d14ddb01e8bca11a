// Chooses the writer for a format.
#include "figure/write.h"

#include "base/plugin.h"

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

bool picture_write(const Picture *picture, Format format, Palette palette, GString *out,
                   GError **error) {
  if (format == FORMAT_PDF || format == FORMAT_PNG) {
    const CairoPlugin *cairo = plugin_load("cairo", "libpango1.0-dev", error);
    if (!cairo)
      g_prefix_error(error, "PDF and PNG need cairo, but ");
    return cairo && cairo->paint(picture, format, palette, out, error);
  }
  if (format == FORMAT_DOT)
    picture_write_dot(picture, palette, out);
  else if (format == FORMAT_SVG)
    picture_write_svg(picture, palette, out);
  else
    picture_write_tikz(picture, palette, out);
  return true;
}
