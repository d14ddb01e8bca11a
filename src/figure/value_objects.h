// A string, a boxed number or one of the client's elements is an object in Java. A figure writes it
// as the value that it holds, like an int, and draws no cell for it.
#pragma once

#include "run/heap.h"

// Only a dynamically typed program has such values. Null is none.
bool is_value_object(const Heap *heap, Type type, Value value);

// The caller frees it.
char *value_object_text(const Program *program, const Heap *heap, Type type, Value value);
