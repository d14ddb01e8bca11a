// One place that holds class files: a folder, a jar, or a module of the JDK.
#pragma once

#include "front/java/class_file.h"

typedef struct ClassStore ClassStore;

// Nothing is read yet.
ClassStore *class_store_new(const char *path);
void class_store_free(ClassStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassStore, class_store_free)

const char *class_store_path(const ClassStore *store);

// The class of a valid name, such as java/util/List, which the store keeps. Returns NULL if there
// is none, and sets the error if that is because something is damaged.
const ClassFile *class_store_find(ClassStore *store, const char *name, GError **error);
