// A counterexample as a C program, which shows the fault under the ordinary compiler.
//
// The program is linked with the user's files and includes none of them. So their macros, their
// static names and their `main` cannot clash with it.
#pragma once

#include "report/test_build.h"
#include "run/failure.h"
#include "run/replay.h"

// What is particular to one test. It may use all that c_test_support.c.in declares.
typedef struct CTest {
  const char *summary; // a phrase on what goes wrong
  Fault fault;
  bool is_leak;
  bool is_endless;
  bool fails_allocations;   // it calls tvla3_fail_allocations
  bool order_may_matter;    // in which the operands of an expression are evaluated
  const GPtrArray *names;   // of the user's functions that it declares; or NULL
  const char *declarations; // at file scope
  const char *statements;   // they run instead of the user's `main`; NULL to run that
} CTest;

void c_test_format(const CTest *test, const TestBuild *build, GString *out);

// The test for calls that tell a replacement from its reference.
void c_test_format_calls(const Replay *replay, const TestBuild *build, GString *out);

// The test for the failing run of a whole program.
void c_test_format_program(const ProgramFailure *failure, const char *summary,
                           const TestBuild *build, GString *out);

// Appends a string literal, or a constant of this int, bool or item.
void c_string_format(const char *bytes, size_t length, GString *out);
void c_constant_format(Type type, Value value, GString *out);
