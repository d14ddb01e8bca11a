// Numbers for the strings that a run makes. Equal strings get one number, in the whole process.
#pragma once

#include <stdint.h>

// It is never 0.
uint32_t intern(const char *text);
// NULL if no string has the number.
const char *interned_text(uint32_t number);
