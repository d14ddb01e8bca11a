#include "base/files.h"

#include "base/files_read.h"
#include "base/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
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

char *files_destination(const char *path) {
  if (named_descriptor(path) >= 0)
    return NULL;
  struct stat old;
  if (stat(path, &old) == 0)
    return S_ISREG(old.st_mode) ? files_real_path(path) : NULL;
  if (errno != ENOENT)
    return NULL;
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *real_folder = files_real_path(folder);
  g_autofree char *name = g_path_get_basename(path);
  return real_folder ? g_build_filename(real_folder, name, NULL) : NULL;
}

// A regular file is written as a draft beside the old one, which it replaces only when whole. The
// draft's name is global, so that a signal handler can find it.
static char draft[PATH_MAX + sizeof "/.tvla3-XXXXXX"];
static atomic_bool has_draft;

void files_remove_draft(void) {
  if (has_draft)
    unlink(draft);
  has_draft = false;
}

// Like open, it returns -1 and sets errno on failure.
static int open_draft(const char *destination) {
  g_assert(!has_draft);
  struct stat old;
  bool replaces = stat(destination, &old) == 0;
  if (replaces && access(destination, W_OK) != 0)
    return -1;
  g_autofree char *folder = g_path_get_dirname(destination);
  g_snprintf(draft, sizeof draft, "%s/.tvla3-XXXXXX", folder);
  has_draft = true; // before the file exists, so that no signal comes in between
  int descriptor = g_mkstemp_full(draft, O_RDWR | O_CLOEXEC, 0666);
  has_draft = descriptor >= 0;
  if (has_draft && replaces)
    fchmod(descriptor, old.st_mode & 0777);
  return descriptor;
}

int files_open_scratch(const char *path) {
  g_autofree char *destination = files_destination(path);
  int descriptor = open_draft(destination ?: path);
  files_remove_draft();
  return descriptor;
}

static int open_in_place(const char *path) {
  int descriptor = named_descriptor(path);
  if (descriptor >= 0)
    return fflush(stdout) == 0 ? dup(descriptor) : -1;
  return open(path, O_WRONLY | O_CLOEXEC);
}

// No errno value says this.
enum { FAILURE_IS_INPUT = -1 };

struct FileSink {
  char *path;        // as the user gave it
  char *destination; // without links, so that a link stays a link; NULL when writing in place
  int descriptor;
  int failure; // the first errno value, FAILURE_IS_INPUT, or 0
};

FileSink *file_sink_open(const char *path) {
  FileSink *sink = g_new(FileSink, 1);
  *sink = (FileSink){g_strdup(path), files_destination(path), -1, FAILURE_IS_INPUT};
  if (!files_was_read(path)) {
    sink->descriptor = sink->destination ? open_draft(sink->destination) : open_in_place(path);
    sink->failure = sink->descriptor < 0 ? errno : 0;
  }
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

static void sink_finish(FileSink *sink, bool keep) {
  if (close(sink->descriptor) != 0 && !sink->failure)
    sink->failure = errno;
  if (keep && sink->destination && !sink->failure && rename(draft, sink->destination) != 0)
    sink->failure = errno;
  files_remove_draft();
}

static bool succeeded(const char *path, int failure, GError **error) {
  if (failure == FAILURE_IS_INPUT)
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST, "writing '%s' would destroy the input",
                path);
  else if (failure)
    g_set_error(error, G_FILE_ERROR, (gint)g_file_error_from_errno(failure),
                "cannot write '%s': %s", path, g_strerror(failure));
  return !failure;
}

static bool sink_close(FileSink *sink, bool keep, GError **error) {
  if (sink->descriptor >= 0)
    sink_finish(sink, keep);
  bool written = succeeded(sink->path, sink->failure, error);
  g_free(sink->path);
  g_free(sink->destination);
  g_free(sink);
  return written;
}

bool file_sink_close(FileSink *sink, const GString *rest, GError **error) {
  if (rest)
    sink_write(sink, rest->str, rest->len);
  return sink_close(sink, true, error);
}

bool files_write(const char *path, const char *bytes, size_t length, GError **error) {
  FileSink *sink = file_sink_open(path);
  sink_write(sink, bytes, length);
  return file_sink_close(sink, NULL, error);
}

// The surest way to know is to try. But to open and close a pipe would end it for its reader.
bool files_can_write(const char *path, GError **error) {
  struct stat status;
  if (named_descriptor(path) < 0 && stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
    return succeeded(path, access(path, W_OK) == 0 ? 0 : errno, error);
  return sink_close(file_sink_open(path), false, error);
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
