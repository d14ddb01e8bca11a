// The classes from which a side is translated.
#pragma once

#include "base/source.h"
#include "front/java/class_store.h"

// Where classes are looked for, in this order; an operand's own come before the class path.
typedef struct JavaLibrary {
  ClassStore *models; // our own versions of String and a few more, from models/
  ClassStore *jdk;
  GPtrArray *class_path; // ClassStore
} JavaLibrary;

// A file or a class that the user has named.
typedef struct JavaOperand {
  char *name;           // as it was typed
  char *class;          // such as deque/ArrayDeque
  const Source *source; // NULL if the user has named a class
  Location declaration; // of the class, in that source
  ClassStore *compiled; // what javac has made of the source and its neighbours
  GHashTable *sources;  // the name of each of those classes -> its Source
} JavaOperand;

// It has no class yet.
JavaOperand *java_operand_new(const char *name);
void java_operand_free(JavaOperand *operand);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JavaOperand, java_operand_free)
