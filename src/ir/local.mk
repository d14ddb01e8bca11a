libtvla3_a_SOURCES += \
  src/ir/builder.c src/ir/builder.h \
  src/ir/claim.c src/ir/claim.h \
  src/ir/copy.c src/ir/copy.h \
  src/ir/function.c src/ir/function.h \
  src/ir/graph.c src/ir/graph.h \
  src/ir/interface.c src/ir/interface.h \
  src/ir/liveness.c src/ir/liveness.h \
  src/ir/print.c src/ir/print.h \
  src/ir/program.c src/ir/program.h \
  src/ir/type.c src/ir/type.h

libtvla3_a_SOURCES += \
  src/ir/passes/passes.c src/ir/passes/passes.h \
  src/ir/passes/rewrite.c src/ir/passes/rewrite.h \
  src/ir/passes/simplify.c src/ir/passes/simplify.h
