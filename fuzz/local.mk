# make fuzz [FUZZ_SECONDS=600] [FUZZ_READERS='tvp tvs paired class']
FUZZ_SECONDS = 600
FUZZ_READERS = tvp tvs paired class

EXTRA_PROGRAMS += fuzz/fuzz_tvp fuzz/fuzz_tvs fuzz/fuzz_paired fuzz/fuzz_class
EXTRA_DIST += fuzz/run fuzz/seeds fuzz/words.dict
FUZZ_HARNESS = fuzz/harness.c fuzz/harness.h

fuzz_fuzz_tvp_SOURCES = fuzz/fuzz_tvp.c $(FUZZ_HARNESS)
fuzz_fuzz_tvp_LDADD = $(LIBRARIES_USED)
fuzz_fuzz_tvp_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
fuzz_fuzz_tvs_SOURCES = fuzz/fuzz_tvs.c $(FUZZ_HARNESS)
fuzz_fuzz_tvs_LDADD = $(LIBRARIES_USED)
fuzz_fuzz_tvs_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
fuzz_fuzz_paired_SOURCES = fuzz/fuzz_paired.c $(FUZZ_HARNESS)
fuzz_fuzz_paired_LDADD = $(LIBRARIES_USED)
fuzz_fuzz_paired_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
fuzz_fuzz_class_SOURCES = fuzz/fuzz_class.c fuzz/harness.h $(plugins_java_so_SOURCES)
fuzz_fuzz_class_CFLAGS = $(AM_CFLAGS) $(ARCHIVE_CFLAGS)
fuzz_fuzz_class_LDADD = $(LIBRARIES_USED) $(ARCHIVE_LIBS)
fuzz_fuzz_class_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
EXTRA_fuzz_fuzz_class_DEPENDENCIES = plugins/java-models.jar

.PHONY: fuzz fuzzers
fuzz:
	$(SHELL) $(srcdir)/fuzz/run $(srcdir) fuzzing $(FUZZ_SECONDS) $(FUZZ_READERS)

# fuzz/run calls this in a build of its own.
fuzzers: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) $(FUZZERS)
