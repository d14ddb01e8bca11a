libtvla3_a_SOURCES += \
  src/front/java/load.c src/front/java/load.h

if HAVE_JAVA
plugin_PROGRAMS += plugins/java.so
plugin_DATA = plugins/java-models.jar plugins/javac-driver.jar
endif
plugins_java_so_SOURCES = \
  src/front/java/arithmetic.c \
  src/front/java/arrays.c \
  src/front/java/body.c \
  src/front/java/body.h \
  src/front/java/booleans.c \
  src/front/java/byte_reader.h \
  src/front/java/bytecode.c \
  src/front/java/bytecode.h \
  src/front/java/calls.c \
  src/front/java/class_file.c \
  src/front/java/class_file.h \
  src/front/java/class_store.c \
  src/front/java/class_store.h \
  src/front/java/classes.c \
  src/front/java/compiler.c \
  src/front/java/compiler.h \
  src/front/java/control.c \
  src/front/java/descriptor.c \
  src/front/java/descriptor.h \
  src/front/java/dispatch.c \
  src/front/java/drivers.c \
  src/front/java/dynamic.c \
  src/front/java/interface.c \
  src/front/java/interface.h \
  src/front/java/jvm.c \
  src/front/java/jvm.h \
  src/front/java/members.c \
  src/front/java/natives.c \
  src/front/java/objects.c \
  src/front/java/operand.c \
  src/front/java/operand.h \
  src/front/java/plugin.c \
  src/front/java/records.c \
  src/front/java/side.h \
  src/front/java/source_path.c \
  src/front/java/source_path.h \
  src/front/java/translate.c \
  src/front/java/translate.h \
  src/front/java/variables.c \
  src/front/java/variables.h
plugins_java_so_CFLAGS = $(PLUGIN_CFLAGS) $(ARCHIVE_CFLAGS)
plugins_java_so_LDFLAGS = $(PLUGIN_LDFLAGS)
plugins_java_so_LDADD = $(ARCHIVE_LIBS) $(GLIB_LIBS)

# The models take the place of classes in the JDK's own module. No JVM ever runs them.
JAVA_MODELS = $(sort $(shell find $(srcdir)/models -name '*.java'))
plugins/java-models.jar: $(JAVA_MODELS)
	$(AM_V_GEN)rm -rf java-models && $(MKDIR_P) java-models plugins && \
	  $(JAVAC) -g -proc:none -Xlint:all,-serial,-overrides,-exports $(WERROR) -encoding UTF-8 \
	    --patch-module java.base=$(srcdir)/models -d java-models $(JAVA_MODELS) && \
	  $(JAR) --create --file $@ -C java-models . && rm -rf java-models

# The driver of javac. Concatenating strings the old way lets its JVM start sooner.
JAVAC_DRIVER = $(sort $(wildcard $(srcdir)/src/front/java/driver/*.java))
plugins/javac-driver.jar: $(JAVAC_DRIVER)
	$(AM_V_GEN)rm -rf javac-driver && $(MKDIR_P) javac-driver plugins && \
	  $(JAVAC) --release 11 -proc:none -Xlint:all,-options $(WERROR) -XDstringConcat=inline \
	    -cp javac-driver -d javac-driver $(JAVAC_DRIVER) && \
	  $(JAR) --create --file $@ -C javac-driver . && rm -rf javac-driver
CLEANFILES += plugins/java-models.jar plugins/javac-driver.jar
EXTRA_DIST += models src/front/java/driver

libsupport_a_SOURCES += tests/java/pairs.c tests/java/pairs.h
check_PROGRAMS += tests/java/test_agreement tests/java/test_damage tests/java/test_java_commands \
  tests/java/test_java_emitted tests/java/test_java_mutants tests/java/test_java_proofs
EXTRA_DIST += tests/java/cases tests/java/commands tests/java/proofs
