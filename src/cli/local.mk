tvla3_SOURCES += \
  src/cli/check.c src/cli/check.h \
  src/cli/check_file.c src/cli/check_file.h \
  src/cli/help.c src/cli/help.h \
  src/cli/submission.c src/cli/submission.h

libtvla3_a_SOURCES += \
  src/cli/command.c src/cli/command.h \
  src/cli/input.c src/cli/input.h \
  src/cli/isolate.c src/cli/isolate.h \
  src/cli/options.c src/cli/options.h \
  src/cli/results.c src/cli/results.h src/cli/results_format.c
tvla3_LDFLAGS = $$(nm libtvla3.a | grep -q ' T program_load$$' && echo -u program_load)
