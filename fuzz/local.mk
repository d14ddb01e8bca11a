# make fuzz [FUZZ_SECONDS=600] [FUZZ_READERS='tvp tvs paired']
FUZZ_SECONDS = 600
FUZZ_READERS = tvp tvs paired

EXTRA_PROGRAMS += fuzz/fuzz_tvp fuzz/fuzz_tvs fuzz/fuzz_paired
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

.PHONY: fuzz fuzzers
fuzz:
	$(SHELL) $(srcdir)/fuzz/run $(srcdir) fuzzing $(FUZZ_SECONDS) $(FUZZ_READERS)

# fuzz/run calls this in a build of its own.
fuzzers: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) $(FUZZERS)
