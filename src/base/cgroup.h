// The memory limit that Linux's control groups put on this process, as in a container or a job.
#pragma once

#include <stddef.h>

// The least limit in bytes on the process's group and those above it, or SIZE_MAX. `root` is the
// folder that holds proc/ and sys/, which is "/" but for tests.
size_t cgroup_memory_limit(const char *root);
