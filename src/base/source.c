// Reads source files and keeps them for as long as locations point into them.
#include "base/source.h"

#include "base/encoding.h"

#include <errno.h>
#include <stdio.h>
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

// Reads piece by piece, since a pipe or a device has no size to ask for.
static GString *read_bytes(const char *path, GError **error) {
  g_autoptr(GString) bytes = g_string_new(NULL);
  FILE *file = fopen(path, "rbe");
  int failure = file ? 0 : errno;
  while (!failure && !feof(file) && bytes->len <= SOURCE_MAX_BYTES) {
    char piece[16384];
    g_string_append_len(bytes, piece, (gssize)fread(piece, 1, sizeof piece, file));
    failure = ferror(file) ? errno : 0;
  }
  if (file)
    fclose(file);

  if (failure)
    refuse(error, path, g_file_error_from_errno(failure),
           failure == EISDIR ? "it is a directory" : g_strerror(failure));
  else if (bytes->len > SOURCE_MAX_BYTES)
    refuse(error, path, G_FILE_ERROR_FAILED,
           "it is larger than the limit of " G_STRINGIFY(SOURCE_MAX_MEBIBYTES) " MiB");
  else
    return g_steal_pointer(&bytes);
  return NULL;
}

const Source *sources_read(Sources *sources, const char *path, Location included_from,
                           GError **error) {
  g_autoptr(GString) bytes = read_bytes(path, error);
  if (!bytes)
    return NULL;
  GString *text = encoding_decode(bytes->str, bytes->len);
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
