// Stands in for the header that GLib's build writes, and for the rest of GLib, as far as its lists
// use that. The slice allocator is malloc, and a failed check aborts, as under
// G_DEBUG=fatal-warnings.
#pragma once

#include <stdlib.h>

#define GLIB_COMPILATION
#define GLIB_AVAILABLE_IN_ALL
#define GLIB_AVAILABLE_IN_2_34
#define GLIB_AVAILABLE_IN_2_62
#define GLIB_AVAILABLE_IN_2_64
#define G_BEGIN_DECLS
#define G_END_DECLS
#define G_GNUC_WARN_UNUSED_RESULT
#define FALSE 0
#define TRUE 1

typedef int gint, gboolean;
typedef unsigned guint;
typedef void *gpointer;
typedef const void *gconstpointer;
typedef void (*GFunc)(void *item, void *context);
typedef void (*GDestroyNotify)(void *item);
typedef void *(*GCopyFunc)(const void *item, void *context);
typedef int (*GCompareFunc)(const void *a, const void *b);
typedef int (*GCompareDataFunc)(const void *a, const void *b, void *context);

#define g_warning(text) abort()
#define g_return_val_if_fail(condition, result) ((condition) ? (void)0 : abort())

#define g_slice_new(Type) ((Type *)malloc(sizeof(Type)))
#define g_slice_new0(Type) ((Type *)calloc(1, sizeof(Type)))
#define g_slice_free(Type, block) free(block)
#define g_slice_free_chain(Type, first, link)                                                      \
  for (Type *block = (first), *rest; block; block = rest)                                          \
  rest = block->link, free(block)
