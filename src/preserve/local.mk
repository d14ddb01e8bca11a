libtvla3_a_SOURCES += \
  src/preserve/aftermath.c src/preserve/aftermath.h src/preserve/canonical.c \
  src/preserve/canonical.h src/preserve/census.c src/preserve/census.h src/preserve/choices.c \
  src/preserve/choices.h src/preserve/choices_read.c src/preserve/copier.c src/preserve/copier.h \
  src/preserve/copier_body.c src/preserve/doors.c src/preserve/doors.h src/preserve/equivalence.c \
  src/preserve/equivalence.h src/preserve/excerpt.c src/preserve/excerpt.h \
  src/preserve/execution.c src/preserve/execution.h src/preserve/facade.c src/preserve/facade.h \
  src/preserve/forward.c src/preserve/forward.h src/preserve/hunt.c src/preserve/hunt.h \
  src/preserve/hunt_breadth.c src/preserve/hunt_random.c src/preserve/hunt_shrink.c \
  src/preserve/inliner.c src/preserve/inliner.h src/preserve/lockstep.c src/preserve/lockstep.h \
  src/preserve/outlets.c src/preserve/outlets.h src/preserve/revision.c src/preserve/revision.h \
  src/preserve/splice.c src/preserve/splice.h src/preserve/suspension.c src/preserve/suspension.h \
  src/preserve/transcript.c src/preserve/transcript.h src/preserve/transcript_format.c \
  src/preserve/unit.c src/preserve/unit.h

tvla3_SOURCES += src/cli/check_preserve.c src/cli/preserve_report.c src/cli/preserve_report.h \
  src/cli/test_preserve.c

check_PROGRAMS += tests/preserve/test_claims tests/preserve/test_theorem
