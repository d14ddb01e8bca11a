#include "base/files.h"

#include "base/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool files_write_all(int descriptor, const char *bytes, size_t length) {
  while (length > 0) {
    ssize_t written = write(descriptor, bytes, length);
    if (written < 0 && errno != EINTR)
      return false;
    if (written > 0) {
      bytes += written;
      length -= (size_t)written;
    }
  }
  return true;
}

char *files_real_path(const char *path) {
  char *resolved = realpath(path, NULL);
  char *copy = g_strdup(resolved);
  free(resolved);
  return copy;
}

// The descriptor that a path such as /dev/stdout stands for, or -1. When the shell redirects it to
// a regular file, replacing or reopening that file would lose the rest of the output.
static int named_descriptor(const char *path) {
  guint64 number = 0;
  if (g_str_has_prefix(path, "/dev/fd/") &&
      g_ascii_string_to_unsigned(path + strlen("/dev/fd/"), 10, 0, G_MAXINT, &number, NULL))
    return (int)number;
  if (strcmp(path, "/dev/stdout") == 0)
    return STDOUT_FILENO;
  return strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO : -1;
}

// A regular file is written as a draft beside the old one, which it replaces only when whole.
struct FileSink {
  char *path;   // as the user gave it
  char *target; // without links, so that a link stays a link
  char *draft;  // NULL when writing in place
  int descriptor;
  int failure; // the first errno value, or 0
};

// Like open, it returns -1 and sets errno on failure.
static int open_draft(FileSink *sink, const struct stat *old) {
  sink->target = old ? files_real_path(sink->path) : g_strdup(sink->path);
  if (!sink->target || (old && access(sink->target, W_OK) != 0))
    return -1;
  char *folder = g_path_get_dirname(sink->target);
  sink->draft = g_build_filename(folder, ".tvla3-XXXXXX", NULL);
  g_free(folder);
  int descriptor = g_mkstemp_full(sink->draft, O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor >= 0 && old)
    fchmod(descriptor, old->st_mode & 0777);
  return descriptor;
}

static int open_destination(FileSink *sink) {
  int descriptor = named_descriptor(sink->path);
  if (descriptor >= 0)
    return fflush(stdout) == 0 ? dup(descriptor) : -1;
  struct stat old;
  if (stat(sink->path, &old) != 0)
    return open_draft(sink, NULL);
  return S_ISREG(old.st_mode) ? open_draft(sink, &old) : open(sink->path, O_WRONLY | O_CLOEXEC);
}

FileSink *file_sink_open(const char *path) {
  FileSink *sink = g_new0(FileSink, 1);
  sink->path = g_strdup(path);
  sink->descriptor = open_destination(sink);
  sink->failure = sink->descriptor < 0 ? errno : 0;
  return sink;
}

static void sink_write(FileSink *sink, const char *bytes, size_t length) {
  if (!sink->failure && !files_write_all(sink->descriptor, bytes, length))
    sink->failure = errno;
}

void file_sink_drain(FileSink *sink, GString *text) {
  enum { PIECE_BYTES = 64 << 10 };
  if (sink && text->len >= PIECE_BYTES) {
    sink_write(sink, text->str, text->len);
    g_string_truncate(text, 0);
  }
}

static void sink_finish(FileSink *sink) {
  if (close(sink->descriptor) != 0 && !sink->failure)
    sink->failure = errno;
  if (sink->draft && !sink->failure && rename(sink->draft, sink->target) != 0)
    sink->failure = errno;
  if (sink->draft && sink->failure)
    unlink(sink->draft);
}

bool file_sink_close(FileSink *sink, const GString *rest, GError **error) {
  if (rest)
    sink_write(sink, rest->str, rest->len);
  if (sink->descriptor >= 0)
    sink_finish(sink);
  int failure = sink->failure;
  if (failure)
    g_set_error(error, G_FILE_ERROR, (gint)g_file_error_from_errno(failure),
                "cannot write '%s': %s", sink->path, g_strerror(failure));
  g_free(sink->path);
  g_free(sink->target);
  g_free(sink->draft);
  g_free(sink);
  return !failure;
}

bool files_write(const char *path, const char *bytes, size_t length, GError **error) {
  FileSink *sink = file_sink_open(path);
  sink_write(sink, bytes, length);
  return file_sink_close(sink, NULL, error);
}

bool files_same(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

// Where a part of tvla3 may be. The first two are relative to the folder of the program: looking
// there first lets an installation, or a source tree with its build folder, be moved.
typedef struct PartFolders {
  const char *from_installed_program, *from_built_program;
  const char *installed, *uninstalled;
  const char *landmark; // a folder inside the right one
} PartFolders;

static bool holds_part(const char *folder, const PartFolders *part) {
  g_autofree char *landmark = g_build_filename(folder, part->landmark, NULL);
  return g_file_test(landmark, G_FILE_TEST_IS_DIR);
}

static char *find_part(const PartFolders *part) {
  g_autofree char *program = files_real_path("/proc/self/exe");
  if (program) {
    g_autofree char *home = g_path_get_dirname(program);
    g_autofree char *build = files_real_path(TVLA3_BUILD_FOLDER);
    bool uninstalled = build && g_str_has_prefix(program, build) && program[strlen(build)] == '/';
    const char *nearby[] = {part->from_installed_program, part->from_built_program};
    for (size_t i = 0; i < (uninstalled ? 1 : G_N_ELEMENTS(nearby)); i++) {
      g_autofree char *folder = g_canonicalize_filename(nearby[i], home);
      if (holds_part(folder, part))
        return g_steal_pointer(&folder);
    }
    if (uninstalled)
      return g_strdup(part->uninstalled);
  }
  return g_strdup(holds_part(part->installed, part) ? part->installed : part->uninstalled);
}

char *files_library_dir(void) {
  return find_part(
      &(PartFolders){"../share/tvla3", "..", TVLA3_DATA_FOLDER, TVLA3_SOURCE_FOLDER, "predicates"});
}

char *files_plugin_dir(void) {
  g_autofree char *folder = find_part(&(PartFolders){TVLA3_BIN_TO_LIB_FOLDER, ".", TVLA3_LIB_FOLDER,
                                                     TVLA3_BUILD_FOLDER, "plugins"});
  return g_build_filename(folder, "plugins", NULL);
}
