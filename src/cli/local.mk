tvla3_SOURCES += \
  src/cli/help.c src/cli/help.h \
  src/cli/check.h

libtvla3_a_SOURCES += \
  src/cli/command.c src/cli/command.h \
  src/cli/input.c src/cli/input.h \
  src/cli/options.c src/cli/options.h
