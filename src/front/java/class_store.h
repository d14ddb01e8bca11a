// One place that holds class files: a folder, a jar, a module of the JDK, or memory.
#pragma once

#include "front/java/class_file.h"

typedef struct ClassStore ClassStore;

// Fails if there is no such folder or archive, or if the archive is damaged.
ClassStore *class_store_open(const char *path, GError **error);
// One in memory. The name is for messages.
ClassStore *class_store_new_empty(const char *name);
void class_store_free(ClassStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassStore, class_store_free)

const char *class_store_path(const ClassStore *store);

// To a store in memory, before it is searched.
void class_store_add(ClassStore *store, const char *name, GBytes *bytes);

// Here a class has a valid name, such as java/util/List.
bool class_store_has(const ClassStore *store, const char *name);
// The names of the classes in a package such as java/util, in no order. The caller frees the array.
GPtrArray *class_store_list(const ClassStore *store, const char *package);

// The store keeps the class. Returns NULL if there is none, and sets the error if that is because
// something is damaged.
const ClassFile *class_store_find(ClassStore *store, const char *name, GError **error);
