libtvla3_a_SOURCES += \
  src/front/paired/check_call.c \
  src/front/paired/check_expression.c \
  src/front/paired/check_statement.c \
  src/front/paired/claim_constructors.c \
  src/front/paired/claim_fields.c \
  src/front/paired/claim_formulas.c \
  src/front/paired/claim_methods.c \
  src/front/paired/claim_preserve.c \
  src/front/paired/claim_rule.c src/front/paired/claim_rule.h \
  src/front/paired/claim_rule_code.c \
  src/front/paired/claim_rule_conditions.c \
  src/front/paired/claim_subtype.c src/front/paired/claim_subtype.h \
  src/front/paired/declare.c \
  src/front/paired/front.c src/front/paired/front.h \
  src/front/paired/lint.c \
  src/front/paired/load.c src/front/paired/load.h \
  src/front/paired/lower.h \
  src/front/paired/lower_expression.c \
  src/front/paired/lower_statement.c \
  src/front/paired/paired_grammar.y \
  src/front/paired/paired_scanner.l \
  src/front/paired/reader.c src/front/paired/reader.h \
  src/front/paired/rule.c src/front/paired/rule.h \
  src/front/paired/syntax_hints.c src/front/paired/syntax_hints.h \
  src/front/paired/tree.c src/front/paired/tree.h \
  src/front/paired/typing.h \
  src/front/paired/unparse.c src/front/paired/unparse.h

BUILT_SOURCES += src/front/paired/paired_grammar.h

check_PROGRAMS += tests/paired/test_arrays tests/paired/test_diagnostics tests/paired/test_lowering
