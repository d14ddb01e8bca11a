// Reads source files and keeps them for as long as locations point into them.
#include "base/source.h"

#include "base/encoding.h"
#include "base/files_read.h"

#include <errno.h>
#include <string.h>

struct Sources {
  GMutex lock; // the claims of one file are checked side by side, and each may read libraries
  GPtrArray *all;
};

static void source_free(gpointer data) {
  Source *source = data;
  g_free(source->name);
  g_free(source->text);
  g_free(source);
}

Sources *sources_new(void) {
  Sources *sources = g_new0(Sources, 1);
  g_mutex_init(&sources->lock);
  sources->all = g_ptr_array_new_with_free_func(source_free);
  return sources;
}

void sources_free(Sources *sources) {
  if (!sources)
    return;
  g_ptr_array_unref(sources->all);
  g_mutex_clear(&sources->lock);
  g_free(sources);
}

static const Source *adopt(Sources *sources, const char *name, GString *text,
                           Location included_from) {
  Source *source = g_new0(Source, 1);
  source->name = g_strdup(name);
  source->length = text->len;
  source->text = g_string_free(text, FALSE);
  source->included_from = included_from;
  g_mutex_lock(&sources->lock);
  g_ptr_array_add(sources->all, source);
  g_mutex_unlock(&sources->lock);
  return source;
}

static void refuse(GError **error, const char *path, GFileError code, const char *reason) {
  g_set_error(error, G_FILE_ERROR, (gint)code, "cannot read '%s': %s", path, reason);
}

static const char *describe_failure(int failure) {
  if (failure == EFBIG)
    return "it is larger than the limit of " G_STRINGIFY(FILE_MAX_MEBIBYTES) " MiB";
  return failure == EISDIR ? "it is a directory" : g_strerror(failure);
}

const Source *sources_read(Sources *sources, const char *path, Location included_from,
                           GError **error) {
  g_autoptr(GBytes) bytes =
      files_read(included_from.source && g_str_equal(path, "-") ? "./-" : path);
  if (!bytes) {
    int failure = errno;
    refuse(error, path, g_file_error_from_errno(failure), describe_failure(failure));
    return NULL;
  }
  GString *text = encoding_decode(g_bytes_get_data(bytes, NULL) ?: "", g_bytes_get_size(bytes));
  if (!text) {
    refuse(error, path, G_FILE_ERROR_INVAL, "it is a binary file, or text with a NUL byte in it");
    return NULL;
  }
  return adopt(sources, path, text, included_from);
}

const Source *sources_add(Sources *sources, const char *name, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return adopt(sources, name, g_string_new(valid), (Location){0});
}

char *location_line_text(Location location) {
  const char *line = location.source && location.line > 0 ? location.source->text : NULL;
  for (uint32_t number = 1; line && number < location.line; number++) {
    line = strchr(line, '\n');
    if (line)
      line++;
  }
  return line ? g_strndup(line, strcspn(line, "\n")) : g_strdup("");
}
