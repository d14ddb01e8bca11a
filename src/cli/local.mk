tvla3_SOURCES += \
  src/cli/adapt.c \
  src/cli/check.c src/cli/check.h \
  src/cli/check_claim.c \
  src/cli/check_file.c \
  src/cli/draw.c src/cli/draw.h \
  src/cli/draw_analysis_view.c \
  src/cli/draw_classic.c \
  src/cli/draw_output.c \
  src/cli/draw_program.c \
  src/cli/draw_paired.c \
  src/cli/expand.c \
  src/cli/file_jobs.c src/cli/file_jobs.h \
  src/cli/help.c src/cli/help.h \
  src/cli/job_outputs.c src/cli/job_outputs.h \
  src/cli/manual.c \
  src/cli/operand.c src/cli/operand.h \
  src/cli/progress.c src/cli/progress.h \
  src/cli/spool.c src/cli/spool.h \
  src/cli/submission.c src/cli/submission.h \
  src/cli/test.c \
  src/cli/tvla.c \
  src/cli/tvla_options.c src/cli/tvla_options.h

libtvla3_a_SOURCES += \
  src/cli/command.c src/cli/command.h \
  src/cli/hard_limits.c src/cli/hard_limits.h \
  src/cli/input.c src/cli/input.h \
  src/cli/isolate.c src/cli/isolate.h \
  src/cli/options.c src/cli/options.h

# The man page takes its commands and options from the program's own tables.
nodist_man_MANS = tvla3.1
CLEANFILES += tvla3.1
tvla3.1: doc/tvla3.1.in tvla3$(EXEEXT)
	$(AM_V_GEN)./tvla3$(EXEEXT) --help=roff > $@.commands && \
	  sed -e 's|@VERSION[@]|$(VERSION)|' -e 's|@pkgdatadir[@]|$(pkgdatadir)|' \
	    -e '/^@COMMANDS[@]/{r $@.commands' -e 'd;}' $(srcdir)/doc/tvla3.1.in > $@.new && \
	  rm $@.commands && mv $@.new $@

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = contrib/bash/tvla3
vimsyntaxdir = $(datadir)/vim/vimfiles/syntax
dist_vimsyntax_DATA = contrib/vim/syntax/tvp.vim
vimdetectdir = $(datadir)/vim/vimfiles/ftdetect
dist_vimdetect_DATA = contrib/vim/ftdetect/tvp.vim

check_PROGRAMS += tests/cli/test_check tests/cli/test_command_line tests/cli/test_examples \
  tests/cli/test_files tests/cli/test_limits
check_PROGRAMS += tests/c/test_c_commands tests/c/test_emitted
THREAD_TESTS += tests/cli/test_check
EXTRA_DIST += tests/cli/cases tests/cli/scripts.h
