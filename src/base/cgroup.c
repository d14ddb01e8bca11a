// Each line of /proc/self/cgroup reads ID:CONTROLLERS:GROUP, and each group is a folder.
#include "base/cgroup.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

typedef struct CgroupLimit {
  const char *controller; // version 2 names none
  const char *mount;
  const char *file;
  const char *key; // what stands before the number
} CgroupLimit;

static const CgroupLimit LIMITS[] = {
    {"", "sys/fs/cgroup", "memory.max", ""},
    {"memory", "sys/fs/cgroup/memory", "memory.limit_in_bytes", ""},
    // This one also covers the groups that a container cannot see.
    {"memory", "sys/fs/cgroup/memory", "memory.stat", "hierarchical_memory_limit "},
};

static size_t read_limit(const char *path, const char *key) {
  g_autofree char *text = NULL;
  const char *entry = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, key) : NULL;
  const char *value = entry ? entry + strlen(key) : "max";
  return g_ascii_isdigit(*value) ? MIN(g_ascii_strtoull(value, NULL, 10), SIZE_MAX) : SIZE_MAX;
}

// A container may have its own group at the top of the mount, and so lack the other folders.
static size_t least_limit(const char *root, const CgroupLimit *limit, const char *group) {
  g_autofree char *folder = g_strconcat(group, "/", NULL);
  size_t least = SIZE_MAX;
  for (char *slash; (slash = strrchr(folder, '/'));) {
    *slash = '\0';
    g_autofree char *path = g_build_filename(root, limit->mount, folder, limit->file, NULL);
    size_t bytes = read_limit(path, limit->key);
    least = MIN(least, bytes);
  }
  return least;
}

// The process's group under that controller; the top one if none is listed.
static const char *find_group(char *const *lines, const char *controller) {
  for (; *lines; lines++) {
    g_auto(GStrv) fields = g_strsplit(*lines, ":", 3);
    if (g_strv_length(fields) < 3)
      continue;
    g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
    if (*controller ? g_strv_contains((const char *const *)controllers, controller) : !*controllers)
      return strchr(*lines, '/') ?: "";
  }
  return "";
}

size_t cgroup_memory_limit(const char *root) {
  g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL);
  g_autofree char *text = NULL;
  g_file_get_contents(path, &text, NULL, NULL);
  g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", -1);
  size_t least = SIZE_MAX;
  for (size_t i = 0; i < G_N_ELEMENTS(LIMITS); i++) {
    size_t bytes = least_limit(root, &LIMITS[i], find_group(lines, LIMITS[i].controller));
    least = MIN(least, bytes);
  }
  return least;
}
