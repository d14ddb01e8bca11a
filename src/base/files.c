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

// The static functions that write return 0 or an errno value.
static int write_and_close(int descriptor, const char *bytes, size_t length) {
  int failure = files_write_all(descriptor, bytes, length) ? 0 : errno;
  return close(descriptor) != 0 && !failure ? errno : failure;
}

static int write_in_place(const char *path, const char *bytes, size_t length) {
  int descriptor = open(path, O_WRONLY | O_CLOEXEC);
  return descriptor < 0 ? errno : write_and_close(descriptor, bytes, length);
}

// Writes a new file beside the old one, and renames it only when it is whole.
static int write_and_rename(const char *path, const struct stat *old, const char *bytes,
                            size_t length) {
  if (old && access(path, W_OK) != 0)
    return errno;
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *draft = g_build_filename(folder, ".tvla3-XXXXXX", NULL);
  int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return errno;
  if (old)
    fchmod(descriptor, old->st_mode & 0777);
  int failure = write_and_close(descriptor, bytes, length);
  if (!failure && rename(draft, path) != 0)
    failure = errno;
  if (failure)
    unlink(draft);
  return failure;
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

static int write_path(const char *path, const char *bytes, size_t length) {
  int descriptor = named_descriptor(path);
  if (descriptor >= 0)
    return fflush(stdout) == 0 && files_write_all(descriptor, bytes, length) ? 0 : errno;
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    return write_in_place(path, bytes, length);
  g_autofree char *target = files_real_path(path); // a link stays a link
  return write_and_rename(target ? target : path, exists ? &old : NULL, bytes, length);
}

bool files_write(const char *path, const char *bytes, size_t length, GError **error) {
  int failure = write_path(path, bytes, length);
  if (failure)
    g_set_error(error, G_FILE_ERROR, (gint)g_file_error_from_errno(failure),
                "cannot write '%s': %s", path, g_strerror(failure));
  return !failure;
}

bool files_same(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool holds_libraries(const char *folder) {
  g_autofree char *predicates = g_build_filename(folder, "predicates", NULL);
  return g_file_test(predicates, G_FILE_TEST_IS_DIR);
}

char *files_library_dir(void) {
  g_autofree char *program = files_real_path("/proc/self/exe");
  if (program) {
    // Looking beside the program first lets an installation, or a source tree, be moved.
    static const char *const nearby[] = {"../../share/tvla3", "../.."};
    g_autofree char *build = files_real_path(TVLA3_BUILD_FOLDER);
    bool uninstalled = build && g_str_has_prefix(program, build) && program[strlen(build)] == '/';
    for (size_t i = 0; i < (uninstalled ? 1 : G_N_ELEMENTS(nearby)); i++) {
      g_autofree char *folder = g_canonicalize_filename(nearby[i], program);
      if (holds_libraries(folder))
        return g_steal_pointer(&folder);
    }
    if (uninstalled)
      return g_strdup(TVLA3_SOURCE_FOLDER);
  }
  return g_strdup(holds_libraries(TVLA3_DATA_FOLDER) ? TVLA3_DATA_FOLDER : TVLA3_SOURCE_FOLDER);
}
