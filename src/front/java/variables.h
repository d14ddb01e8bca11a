// The variables of a method. The JVM has only numbered slots, which javac uses again for other
// variables of other types. So a variable is a *web*: the stores to a slot and the loads that they
// reach, as far as those hang together.
#pragma once

#include "front/java/bytecode.h"

typedef struct Webs Webs;

Webs *webs_new(const Bytecode *code);
void webs_free(Webs *webs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Webs, webs_free)

// Webs have numbers above zero. The first is of a load, a store or an increment.
size_t web_of_instruction(Webs *webs, size_t instruction);
size_t web_of_parameter(Webs *webs, uint16_t slot);

// Whether more than one way leads to the instruction, or an exception does.
bool webs_is_join(const Webs *webs, size_t instruction);
