libtvla3_a_SOURCES += \
  src/program/check_call.c \
  src/program/check_expression.c \
  src/program/check_statement.c \
  src/program/claim.c src/program/claim.h \
  src/program/claim_constructors.c \
  src/program/claim_fields.c \
  src/program/claim_formulas.c \
  src/program/claim_methods.c \
  src/program/claim_preserve.c \
  src/program/claim_rule.c src/program/claim_rule.h \
  src/program/claim_rule_code.c \
  src/program/claim_rule_conditions.c \
  src/program/claim_subtype.c src/program/claim_subtype.h \
  src/program/declare.c \
  src/program/front.c src/program/front.h \
  src/program/graph.c src/program/graph.h \
  src/program/liveness.c src/program/liveness.h \
  src/program/load.c src/program/load.h \
  src/program/lower.h \
  src/program/lower_expression.c \
  src/program/lower_statement.c \
  src/program/print.c src/program/print.h \
  src/program/program.c src/program/program.h \
  src/program/rule.c src/program/rule.h \
  src/program/slips.c src/program/slips.h \
  src/program/typing.h

check_PROGRAMS += tests/program/test_diagnostics tests/program/test_lowering
