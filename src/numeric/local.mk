libtvla3_a_SOURCES += \
  src/numeric/affine.c src/numeric/affine.h \
  src/numeric/cone.c src/numeric/cone.h \
  src/numeric/describe.c \
  src/numeric/domain.c src/numeric/domain.h \
  src/numeric/join.c \
  src/numeric/normal_form.c src/numeric/normal_form.h \
  src/numeric/numbers.h \
  src/numeric/polyhedron.c src/numeric/polyhedron.h \
  src/numeric/sizes.c \
  src/numeric/statements.c

check_PROGRAMS += tests/numeric/test_polyhedra
