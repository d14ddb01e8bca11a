#include "cli/spool.h"

#include "base/each.h"
#include "base/files.h"

#include <errno.h>
#include <unistd.h>

typedef struct SpooledOutput {
  const char *path;
  off_t offset;
  size_t length;
} SpooledOutput;

struct Spool {
  const Invocation *invocation;
  int descriptor;  // of a file without a name, or -1 until one is needed
  GArray *outputs; // SpooledOutput
};

Spool *spool_new(const Invocation *invocation) {
  Spool *spool = g_new(Spool, 1);
  *spool = (Spool){invocation, -1, g_array_new(FALSE, FALSE, sizeof(SpooledOutput))};
  return spool;
}

void spool_free(Spool *spool) {
  if (spool->descriptor >= 0)
    close(spool->descriptor);
  g_array_unref(spool->outputs);
  g_free(spool);
}

static bool fail(const Spool *spool, const char *path) {
  command_error(spool->invocation, "cannot write '%s': %s", path, g_strerror(errno));
  return false;
}

bool spool_add(Spool *spool, const char *path, const GString *bytes) {
  if (spool->descriptor < 0 && (spool->descriptor = files_open_scratch(path)) < 0)
    return fail(spool, path);
  SpooledOutput output = {path, lseek(spool->descriptor, 0, SEEK_END), bytes->len};
  if (!files_write_all(spool->descriptor, bytes->str, bytes->len))
    return fail(spool, path);
  g_array_append_val(spool->outputs, output);
  return true;
}

bool spool_write_all(Spool *spool) {
  bool written = true;
  FOR_EACH_VALUE (const SpooledOutput, output, spool->outputs) {
    g_autofree char *bytes = g_malloc(output->length);
    if (pread(spool->descriptor, bytes, output->length, output->offset) == (ssize_t)output->length)
      written &= command_write(spool->invocation, output->path, bytes, output->length);
    else
      written = fail(spool, output->path);
  }
  return written;
}
