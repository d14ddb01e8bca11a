// Templates: pieces of TVP with holes, through which C builds formulas and actions readably.
//
//   TEMPLATE("E(v) r[$1](v) & !@2", x, live)
//
// The n-th value after the text fills the holes $n and @n. Its C type says what it is:
//
//   const Formula *   @n, where a formula may stand. It is inserted whole, so it needs no brackets,
//                     and the quantifiers around the hole bind its free variables.
//   const char *      $n: the name of a predicate, variable, set, int or action, or a part of one,
//                     as in Pin_$1. A composite name is spelt without blanks, as in via[f,s].
//   size_t            $n: the same, for a number in a name, as in Source_k$1.
//   const Affine *    $n, as a term of a sum in %numbers.
//
// A value is never read as TVP, so it can neither change the shape of a formula nor call a macro.
#pragma once

#include "logic/formula.h"
#include "numeric/affine.h"

typedef enum FillerKind {
  FILLER_NONE,
  FILLER_FORMULA,
  FILLER_NAME,
  FILLER_NUMBER,
  FILLER_SUM,
} FillerKind;

typedef struct Filler {
  FillerKind kind;
  union {
    const Formula *formula;
    const char *name;
    size_t number;
    const Affine *sum;
  };
} Filler;

enum { MOST_FILLERS = 7 };

typedef struct Template {
  Filler fillers[1 + MOST_FILLERS]; // the text comes first, as a name
} Template;

// A `const Template *` that lives to the end of the enclosing block.
#define TEMPLATE(...)                                                                              \
  (&(const Template){{TEMPLATE_PICK(__VA_ARGS__, FILL_8, FILL_7, FILL_6, FILL_5, FILL_4, FILL_3,   \
                                    FILL_2, FILL_1, none)(__VA_ARGS__)}})

static inline const char *template_text(const Template *template) {
  return template->fillers[0].name;
}

// ---- How TEMPLATE makes a Filler of each of its arguments

static inline Filler filler_formula(const Formula *formula) {
  return (Filler){FILLER_FORMULA, .formula = formula};
}

static inline Filler filler_name(const char *name) {
  return (Filler){FILLER_NAME, .name = name};
}

static inline Filler filler_number(size_t number) {
  return (Filler){FILLER_NUMBER, .number = number};
}

static inline Filler filler_sum(const Affine *sum) {
  return (Filler){FILLER_SUM, .sum = sum};
}

#define FILL_1(x)                                                                                  \
  _Generic((x),                                                                                    \
      const Formula *: filler_formula,                                                             \
      const char *: filler_name,                                                                   \
      char *: filler_name,                                                                         \
      size_t: filler_number,                                                                       \
      const Affine *: filler_sum)(x)
#define FILL_2(x, ...) FILL_1(x), FILL_1(__VA_ARGS__)
#define FILL_3(x, ...) FILL_1(x), FILL_2(__VA_ARGS__)
#define FILL_4(x, ...) FILL_1(x), FILL_3(__VA_ARGS__)
#define FILL_5(x, ...) FILL_1(x), FILL_4(__VA_ARGS__)
#define FILL_6(x, ...) FILL_1(x), FILL_5(__VA_ARGS__)
#define FILL_7(x, ...) FILL_1(x), FILL_6(__VA_ARGS__)
#define FILL_8(x, ...) FILL_1(x), FILL_7(__VA_ARGS__)
#define TEMPLATE_PICK(a, b, c, d, e, f, g, h, picked, ...) picked
