// The state here is global, since it is about the process: whichever part reads a file, no other
// part may replace it, and a pipe that one has drained is empty for all.
#include "base/files_read.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// A file's device and inode in one word, never 0. If two files get the same word, the worst that
// happens is that an output is refused.
typedef uint64_t FileIdentity;

static FileIdentity identity_of(const struct stat *status) {
  return (status->st_dev * UINT64_C(0x9E3779B97F4A7C15) + status->st_ino) ?: 1;
}

// ---- The record

// A hash set with linear probing. It lies in memory that stays shared after a fork, and takes no
// lock, so the parent knows what a child has read even if it had to kill the child.
enum { RECORD_SLOTS = 1 << 18 };

static void *record_new(G_GNUC_UNUSED void *data) {
  void *slots = mmap(NULL, RECORD_SLOTS * sizeof(FileIdentity), PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (slots == MAP_FAILED)
    g_error("out of memory");
  return slots;
}

static _Atomic FileIdentity *record(void) {
  static GOnce once = G_ONCE_INIT;
  return g_once(&once, record_new, NULL);
}

// Whether the file was in the record before. A full record counts as holding every file.
static bool record_find(FileIdentity file, bool add) {
  _Atomic FileIdentity *slots = record();
  for (size_t i = 0; i < RECORD_SLOTS; i++) {
    FileIdentity found = 0;
    if (atomic_compare_exchange_strong(&slots[(file + i) % RECORD_SLOTS], &found, add ? file : 0))
      return false;
    if (found == file)
      break;
  }
  return true;
}

void files_note_read(const char *path) {
  struct stat status;
  if (stat(path, &status) == 0)
    record_find(identity_of(&status), true);
}

bool files_was_read(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
         record_find(identity_of(&status), false);
}

// ---- Reading

typedef struct FileContents {
  FileIdentity file;
  GBytes *bytes; // NULL after a failure
  int failure;   // an errno value, or 0
} FileContents;

static bool is_standard_input(const char *path) {
  return g_str_equal(path, "-");
}

static bool find_status(const char *path, struct stat *status) {
  return (is_standard_input(path) ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
}

static bool is_stream(const char *path, const struct stat *status) {
  return is_standard_input(path) || !S_ISREG(status->st_mode);
}

// Reads piece by piece, since a pipe or a device has no size to ask for.
static FileContents read_contents(const char *path, FileIdentity file) {
  int descriptor = is_standard_input(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return (FileContents){file, NULL, errno};
  g_autoptr(GString) bytes = g_string_new(NULL);
  int failure = 0;
  char piece[16384];
  for (ssize_t length; !failure && (length = read(descriptor, piece, sizeof piece)) != 0;) {
    if (length < 0)
      failure = errno == EINTR ? 0 : errno;
    else if (g_string_append_len(bytes, piece, length)->len > FILE_MAX_BYTES)
      failure = EFBIG;
  }
  close(descriptor);
  return (FileContents){file, failure ? NULL : g_string_free_to_bytes(g_steal_pointer(&bytes)),
                        failure};
}

// A failure is kept too, or the next reader would take the rest of the stream for all of it.
static FileContents read_once(const char *path, FileIdentity file) {
  static GMutex lock;
  static GHashTable *streams; // FileIdentity -> FileContents
  g_mutex_lock(&lock);
  if (!streams)
    streams = g_hash_table_new(g_int64_hash, g_int64_equal);
  FileContents *contents = g_hash_table_lookup(streams, &file);
  if (!contents) {
    contents = g_new(FileContents, 1);
    *contents = read_contents(path, file);
    g_hash_table_insert(streams, &contents->file, contents);
  }
  g_mutex_unlock(&lock);
  return *contents;
}

GBytes *files_read(const char *path) {
  struct stat status;
  if (!find_status(path, &status))
    return NULL;
  FileIdentity file = identity_of(&status);
  record_find(file, true);
  bool is_kept = is_stream(path, &status);
  FileContents contents = is_kept ? read_once(path, file) : read_contents(path, file);
  errno = contents.failure;
  return is_kept && contents.bytes ? g_bytes_ref(contents.bytes) : contents.bytes;
}

void files_plan_read(const char *path) {
  record(); // to be shared, it must exist before the fork
  struct stat status;
  if (find_status(path, &status) && record_find(identity_of(&status), true) &&
      is_stream(path, &status))
    read_once(path, identity_of(&status));
}
