libtvla3_a_SOURCES += src/base/verdict.c src/base/verdict.h
