// Which statements may stand in either order.
#pragma once

#include "ir/function.h"

// Whether two neighbours in a straight line can change places: if both complete in one order, they
// do in the other too, and with the same effect.
bool statements_commute(const Statement *a, const Statement *b);
