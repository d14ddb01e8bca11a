// Outputs that wait until all jobs have ended, since a later job may yet read the file that one
// would replace. They wait on disk: the parent's memory counts towards each child's limit.
#pragma once

#include "cli/command.h"

typedef struct Spool Spool;

Spool *spool_new(const Invocation *invocation);
void spool_free(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

// Each returns false after printing an error. `path` must outlive the spool.
bool spool_add(Spool *spool, const char *path, const GString *bytes);
bool spool_write_all(Spool *spool);
