#include "front/java/jvm.h"

#include "base/each.h"
#include "base/files.h"
#include "base/signals.h"
#include "base/ticker.h"
#include "front/java/byte_reader.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

struct Jvm {
  GPid pid;
  int socket; // its standard input and output. A pipe would raise SIGPIPE once the JVM has ended.
  int errors; // its standard error, which only a JVM that fails writes to
  double seconds;
  gint64 deadline;
  GByteArray *unread;
};

static bool has_compiler(const char *jdk) {
  g_autofree char *javac = g_build_filename(jdk, "bin", "javac", NULL);
  return g_file_test(javac, G_FILE_TEST_IS_EXECUTABLE);
}

char *jdk_find(void) {
  const char *home = g_getenv("JAVA_HOME");
  if (home && *home && has_compiler(home))
    return g_strdup(home);
  g_autofree char *javac = g_find_program_in_path("javac");
  g_autofree char *real = javac ? files_real_path(javac) : NULL;
  return real ? g_canonicalize_filename("../..", real) : NULL;
}

// ---- The process

static void die_with_parent(G_GNUC_UNUSED gpointer data) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

// These variables could load any code, and make the JVM print.
static GStrv plain_environment(void) {
  static const char *const names[] = {"CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS",
                                      "_JAVA_OPTIONS"};
  GStrv environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C.UTF-8", true);
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    environment = g_environ_unsetenv(environment, names[i]);
  return environment;
}

// It starts in the folder of the driver, whose path may have a colon.
static bool spawn(const char *jdk, int socket, int errors, GPid *pid, GError **error) {
  g_autofree char *java = g_build_filename(jdk, "bin", "java", NULL), *folder = files_plugin_dir();
  g_autofree char *program = g_canonicalize_filename(java, NULL);
  g_auto(GStrv) environment = plain_environment();
  const char *command[] = {program,
                           // for a quick start
                           "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms64m",
                           // limits
                           "-Xmx512m", "-Xss8m", "-XX:CompressedClassSpaceSize=64m",
                           // no files, and nothing but messages on standard output
                           "-XX:-UsePerfData", "-XX:+SuppressFatalErrorMessage", "-Xlog:disable",
                           "-XX:+DisplayVMOutputToStderr", "-Xrs", "-cp", "javac-driver.jar",
                           "Driver", NULL};
  return g_spawn_async_with_fds(folder, (char **)command, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                                die_with_parent, NULL, pid, socket, socket, errors, error);
}

Jvm *jvm_new(const char *jdk, GError **error) {
  int ends[] = {-1, -1}, error_ends[] = {-1, -1};
  const bool has_ends = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 &&
                        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, error_ends) == 0;
  if (!has_ends)
    g_set_error_literal(error, JVM_ERROR, 0, g_strerror(errno));
  g_autoptr(Jvm) jvm = g_new(Jvm, 1);
  *jvm = (Jvm){.socket = ends[0], .errors = error_ends[0], .unread = g_byte_array_new()};
  const bool has_started = has_ends && spawn(jdk, ends[1], error_ends[1], &jvm->pid, error);
  close(ends[1]);
  close(error_ends[1]);
  return has_started ? g_steal_pointer(&jvm) : NULL;
}

void jvm_free(Jvm *jvm) {
  if (!jvm)
    return;
  if (jvm->pid > 0 && kill(jvm->pid, SIGKILL) == 0)
    while (waitpid(jvm->pid, NULL, 0) < 0 && errno == EINTR)
      continue;
  close(jvm->socket);
  close(jvm->errors);
  g_byte_array_unref(jvm->unread);
  g_free(jvm);
}

void jvm_allow(Jvm *jvm, double seconds) {
  jvm->seconds = seconds;
  jvm->deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
}

// ---- Messages

static void field_free(gpointer field) {
  g_string_free(field, true);
}

GPtrArray *message_new(void) {
  return g_ptr_array_new_with_free_func(field_free);
}

void message_add(GPtrArray *message, const char *bytes, gssize length) {
  g_ptr_array_add(message, g_string_new_len(bytes, length));
}

static void append_number(GString *out, size_t number) {
  const uint32_t word = GUINT32_TO_BE((uint32_t)number);
  g_string_append_len(out, (const char *)&word, sizeof word);
}

static void append_message(GString *out, const GPtrArray *message) {
  append_number(out, message->len);
  FOR_EACH (const GString, field, message) {
    append_number(out, field->len);
    g_string_append_len(out, field->str, (gssize)field->len);
  }
}

// NULL if it is not yet whole.
static GPtrArray *take_message(GByteArray *unread) {
  ByteReader reader = {.bytes = unread->data, .length = unread->len};
  g_autoptr(GPtrArray) message = message_new();
  for (uint32_t count = reader_u4(&reader); count > 0 && !reader.has_overrun; count--) {
    const ByteReader field = reader_take(&reader, reader_u4(&reader));
    message_add(message, (const char *)field.bytes, (gssize)field.length);
  }
  if (reader.has_overrun)
    return NULL;
  g_byte_array_remove_range(unread, 0, (guint)reader.position);
  return g_steal_pointer(&message);
}

// Moves what can be moved within a tick. Returns false if the JVM has ended.
static bool transfer(Jvm *jvm, GString *unsent) {
  struct pollfd ready = {.fd = jvm->socket, .events = unsent->len > 0 ? POLLOUT : POLLIN};
  if (poll(&ready, 1, TICK_MILLISECONDS) <= 0)
    return true;
  uint8_t piece[1 << 16];
  const ssize_t count =
      unsent->len > 0 ? send(jvm->socket, unsent->str, unsent->len, MSG_DONTWAIT | MSG_NOSIGNAL)
                      : recv(jvm->socket, piece, sizeof piece, MSG_DONTWAIT);
  if (count > 0 && unsent->len > 0)
    g_string_erase(unsent, 0, count);
  else if (count > 0)
    g_byte_array_append(jvm->unread, piece, (guint)count);
  return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

static void describe_end(const Jvm *jvm, GError **error) {
  char words[300] = "";
  recv(jvm->errors, words, sizeof words - 1, MSG_DONTWAIT);
  g_autofree char *valid = g_utf8_make_valid(g_strdelimit(g_strstrip(words), "\n\t", ' '), -1);
  g_set_error(error, JVM_ERROR, 0, "the JVM that runs javac has ended%s%s", *valid ? ": " : "",
              valid);
}

GPtrArray *jvm_exchange(Jvm *jvm, const GPtrArray *message, GError **error) {
  g_autoptr(GString) unsent = g_string_new(NULL);
  if (message)
    append_message(unsent, message);
  GPtrArray *reply = NULL;
  while (unsent->len > 0 || !(reply = take_message(jvm->unread))) {
    if (signals_interrupted())
      g_set_error_literal(error, JVM_ERROR, 0, "javac was interrupted");
    else if (g_get_monotonic_time() > jvm->deadline)
      g_set_error(error, JVM_ERROR, 0, "javac did not finish within %g s", jvm->seconds);
    else if (!transfer(jvm, unsent))
      describe_end(jvm, error);
    else
      continue;
    return NULL;
  }
  return reply;
}
