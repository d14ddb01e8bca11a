// Loads libgvc on demand, and smooths over cgraph's interface.
#include "figure/graphviz.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// libgvc and the font libraries behind it never free some of what they allocate, partly on threads
// of their own. The leak checker is told that this is not ours.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define ENTER_LIBRARY() __lsan_disable()
#define LEAVE_LIBRARY() __lsan_enable()
const char *__lsan_default_suppressions(void) {
  return "leak:libfontconfig\n";
}
const char *__lsan_default_options(void) {
  return "print_suppressions=0";
}
#else
#define ENTER_LIBRARY()
#define LEAVE_LIBRARY()
#endif

typedef struct Context Context;

struct Graphviz {
  bool tried;
  Context *context; // NULL if the library could not be loaded
  int (*layout)(Context *context, Agraph_t *graph, const char *engine);
  int (*render)(Context *context, Agraph_t *graph, const char *format, FILE *out);
  int (*render_on)(Context *context, Agraph_t *graph, const char *format, void *cairo);
  int (*free_layout)(Context *context, Agraph_t *graph);
  int (*free_context)(Context *context);
};

Graphviz *graphviz_new(void) {
  return g_new0(Graphviz, 1);
}

void graphviz_free(Graphviz *graphviz) {
  if (graphviz != NULL && graphviz->context != NULL)
    graphviz->free_context(graphviz->context);
  g_free(graphviz);
}

void *library_open(const char *const *names) {
  void *library = NULL;
  for (; *names != NULL && library == NULL; names++)
    library = dlopen(*names, RTLD_LAZY | RTLD_GLOBAL);
  return library;
}

bool library_find(void *library, const char *name, void *function_pointer) {
  void *address = library == NULL ? NULL : dlsym(library, name);
  memcpy(function_pointer, &address, sizeof address);
  return address != NULL;
}

static void load(Graphviz *graphviz) {
  static const char *const names[] = {"libgvc.so.6", "libgvc.so.7", "libgvc.so", "libgvc.dylib",
                                      NULL};
  graphviz->tried = true;
  void *library = library_open(names);
  Context *(*new_context)(void) = NULL;
  if (library_find(library, "gvContext", &new_context) &&
      library_find(library, "gvLayout", &graphviz->layout) &&
      library_find(library, "gvRender", &graphviz->render) &&
      library_find(library, "gvRenderContext", &graphviz->render_on) &&
      library_find(library, "gvFreeLayout", &graphviz->free_layout) &&
      library_find(library, "gvFreeContext", &graphviz->free_context))
    graphviz->context = new_context();
}

// `out` may be NULL.
static bool render_to_text(Graphviz *graphviz, Agraph_t *graph, const char *format, GString *out) {
  char *bytes = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&bytes, &length);
  bool done = stream != NULL && graphviz->render(graphviz->context, graph, format, stream) == 0;
  done = stream != NULL && fclose(stream) == 0 && done && length > 0;
  if (done && out != NULL)
    g_string_append_len(out, bytes, (gssize)length);
  free(bytes);
  return done;
}

// Renders on `cairo` if it is not NULL, and otherwise to `out`.
static bool run(Graphviz *graphviz, Agraph_t *graph, const char *engine, const char *format,
                void *cairo, GString *out, GError **error) {
  if (graphviz != NULL && !graphviz->tried) {
    ENTER_LIBRARY();
    load(graphviz);
    LEAVE_LIBRARY();
  }
  if (graphviz == NULL || graphviz->context == NULL) {
    g_set_error(error, FIGURE_ERROR, 0,
                "this figure needs Graphviz's library libgvc, which cannot be loaded; install the "
                "package graphviz");
    return false;
  }
  // Its warnings are about fonts and overlaps, which the user can do nothing about.
  agerrlevel_t level = agseterr(AGERR);
  ENTER_LIBRARY();
  bool done = graphviz->layout(graphviz->context, graph, engine) == 0;
  if (done) {
    done = cairo != NULL ? graphviz->render_on(graphviz->context, graph, format, cairo) == 0
                         : render_to_text(graphviz, graph, format, out);
    graphviz->free_layout(graphviz->context, graph);
  }
  LEAVE_LIBRARY();
  agseterr(level);
  if (!done)
    g_set_error(error, FIGURE_ERROR, 0, "Graphviz could not write this figure as %s", format);
  return done;
}

bool graphviz_arrange(Graphviz *graphviz, Agraph_t *graph, GError **error) {
  return run(graphviz, graph, "dot", "dot", NULL, NULL, error);
}

bool graphviz_paint(Graphviz *graphviz, Agraph_t *graph, const char *format, GString *out,
                    GError **error) {
  return run(graphviz, graph, "nop2", format, NULL, out, error);
}

bool graphviz_paint_on(Graphviz *graphviz, Agraph_t *graph, const char *format, void *cairo,
                       GError **error) {
  return run(graphviz, graph, "nop2", format, cairo, NULL, error);
}

// Older versions of cgraph ask for `char *` where they only read.
static char *writable(const char *text) {
  return (char *)text;
}

Agraph_t *agraph_new(const char *name) {
  return agopen(writable(name), Agdirected, NULL);
}

void agraph_free(Agraph_t *graph) {
  agclose(graph);
}

void agraph_set(void *object, const char *name, const char *value) {
  agsafeset(object, writable(name), writable(value), writable(""));
}

void agraph_set_html(void *object, const char *name, const char *html) {
  Agraph_t *graph = agraphof(object);
  agraph_set(object, name, agstrdup_html(graph, writable(html)));
}

void append_number(GString *out, double value, int decimals) {
  long long scale = 1;
  for (int i = 0; i < decimals; i++)
    scale *= 10;
  long long scaled = llround(value * (double)scale);
  g_string_append_printf(out, "%s%lld", scaled < 0 ? "-" : "", llabs(scaled) / scale);
  long long fraction = llabs(scaled) % scale;
  if (fraction != 0)
    g_string_append_c(out, '.');
  for (scale /= 10; fraction != 0; scale /= 10) {
    g_string_append_c(out, (char)('0' + fraction / scale));
    fraction %= scale;
  }
}

void agraph_set_number(void *object, const char *name, double value) {
  g_autoptr(GString) text = g_string_new(NULL);
  append_number(text, value, 3);
  agraph_set(object, name, text->str);
}

const char *agraph_get(void *object, const char *name) {
  const char *text = agget(object, writable(name));
  return text == NULL ? "" : text;
}

Vector agraph_read_point(const char *text) {
  char *rest = NULL;
  double x = g_ascii_strtod(text, &rest);
  return (Vector){x, *rest == ',' ? -g_ascii_strtod(rest + 1, NULL) : 0};
}

Agnode_t *agraph_add_blank_node(Agraph_t *graph, double width, double height) {
  g_autofree char *name = g_strdup_printf("n%d", agnnodes(graph));
  Agnode_t *node = agnode(graph, name, 1);
  agraph_set(node, "shape", "box");
  agraph_set(node, "label", "");
  agraph_set(node, "fixedsize", "true");
  agraph_set_number(node, "width", width / 72);
  agraph_set_number(node, "height", height / 72);
  return node;
}

void agraph_write(Agraph_t *graph, GString *out) {
  char *bytes = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&bytes, &length);
  if (stream == NULL)
    g_error("out of memory");
  agwrite(graph, stream);
  fclose(stream);
  g_string_append_len(out, bytes, (gssize)length);
  free(bytes);
}
