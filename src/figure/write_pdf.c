// A PDF without a date in it.
//
// Cairo, which paints for Graphviz, stamps every PDF with the time, and from version 1.18
// compresses the stamp. So we make the page ourselves, as PDF 1.4, where the stamp is plain and can
// be erased.
#include "figure/write.h"

#include <string.h>

enum { CAIRO_SUCCESS = 0, CAIRO_PDF_VERSION_1_4 = 0 };

typedef struct Surface Surface;
typedef int WriteBytes(void *closure, const unsigned char *bytes, unsigned length);

typedef struct Cairo {
  Surface *(*new_pdf)(WriteBytes *write, void *closure, double width, double height);
  void (*restrict_version)(Surface *surface, int version);
  void *(*new_context)(Surface *surface);
  void (*free_context)(void *context);
  void (*finish)(Surface *surface);
  int (*status)(Surface *surface);
  void (*free_surface)(Surface *surface);
} Cairo;

static bool load_cairo(Cairo *cairo) {
  static const char *const names[] = {"libcairo.so.2", "libcairo.2.dylib", NULL};
  void *library = library_open(names);
  return library_find(library, "cairo_pdf_surface_create_for_stream", &cairo->new_pdf) &&
         library_find(library, "cairo_pdf_surface_restrict_to_version", &cairo->restrict_version) &&
         library_find(library, "cairo_create", &cairo->new_context) &&
         library_find(library, "cairo_destroy", &cairo->free_context) &&
         library_find(library, "cairo_surface_finish", &cairo->finish) &&
         library_find(library, "cairo_surface_status", &cairo->status) &&
         library_find(library, "cairo_surface_destroy", &cairo->free_surface);
}

static int append_bytes(void *out, const unsigned char *bytes, unsigned length) {
  g_string_append_len(out, (const char *)bytes, length);
  return CAIRO_SUCCESS;
}

// Spaces in its place keep every offset in the file valid.
static void erase_date(char *pdf, size_t length) {
  static const char key[] = "/CreationDate (";
  char *start = memmem(pdf, length, key, strlen(key));
  char *end = start == NULL ? NULL : memchr(start, ')', length - (size_t)(start - pdf));
  if (end != NULL)
    memset(start, ' ', (size_t)(end - start) + 1);
}

bool picture_write_pdf(const Picture *picture, Palette palette, Graphviz *graphviz, GString *out,
                       GError **error) {
  Cairo cairo;
  if (!load_cairo(&cairo)) {
    g_set_error(
        error, FIGURE_ERROR, 0,
        "a PDF needs the library libcairo, which cannot be loaded; install the package graphviz");
    return false;
  }
  g_autoptr(Agraph_t) graph = picture_to_graph(picture, palette, 1 / UNITS_PER_POINT);
  Box page = box_grow(picture_bounds(picture), PICTURE_PADDING);
  size_t start = out->len;
  Surface *surface = cairo.new_pdf(append_bytes, out, floor(box_width(page) / UNITS_PER_POINT),
                                   floor(box_height(page) / UNITS_PER_POINT));
  cairo.restrict_version(surface, CAIRO_PDF_VERSION_1_4);
  void *context = cairo.new_context(surface);
  bool done = graphviz_paint_on(graphviz, graph, "pdf", context, error);
  cairo.free_context(context);
  cairo.finish(surface);
  if (done && cairo.status(surface) != CAIRO_SUCCESS) {
    g_set_error(error, FIGURE_ERROR, 0, "Cairo could not write this figure as pdf");
    done = false;
  }
  cairo.free_surface(surface);
  erase_date(out->str + start, out->len - start);
  return done;
}
