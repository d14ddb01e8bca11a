libtvla3_a_SOURCES += src/symbolic/z3_loader.c src/symbolic/z3_loader.h
