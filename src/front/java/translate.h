// From the class files of two sides to a Program: infers the interface, and translates what that
// needs.
#pragma once

#include "front/java/load.h"
#include "front/java/operand.h"

// Returns NULL after reporting at least one error.
Program *java_translate(const JavaLibrary *library, const JavaOperand *const operands[SIDE_COUNT],
                        const JavaOptions *options, Sources *sources, Diagnostics *diagnostics);
