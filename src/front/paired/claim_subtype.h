// The parts of reading a %subtype claim. Each reports its errors.
#pragma once

#include "front/paired/front.h"

// The classes whose objects an object of this class can hold in fields: itself first.
GPtrArray *held_classes(const Record *class);

void read_field_lines(Front *front, SubtypeClaim *claim, const GPtrArray *lines);
void pair_methods(Front *front, SubtypeClaim *claim, const ClaimSyntax *syntax);
void pair_constructors(Front *front, SubtypeClaim *claim, const ClaimSyntax *syntax);
void read_formula_lines(Front *front, SubtypeClaim *claim, const ClaimSyntax *syntax);

// Whether the %field lines pair these two structs.
bool structs_correspond(const Correspondence *correspondence, const Record *super,
                        const Record *sub);
