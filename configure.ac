AC_INIT([tvla3], [1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_TOOL([NM], [nm])
AC_PROG_AWK
AC_PROG_LN_S
AC_PROG_LEX([noyywrap])
# The default, "bison -y", rejects the Bison extensions that the grammars use.
AC_CHECK_PROG([BISON], [bison], [bison], [false])
AC_SUBST([YACC], ["$BISON -o y.tab.c"])

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.64 gmodule-no-export-2.0])
PKG_CHECK_MODULES([CGRAPH], [libcgraph])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([make check needs cmocka])])

# The rest is for plug-ins. Without Z3, cairo or libclang, tvla3 says so where it needs them.
# With `-z now` a function that the program lacks is an error of loading, not a crash later.
AC_SUBST([PLUGIN_LDFLAGS], ["-shared -Wl,-z,now"])
PKG_CHECK_MODULES([GVC], [libgvc])
PKG_CHECK_MODULES([CAIRO], [pangocairo >= 1.44 cairo-pdf >= 1.16], [have_cairo=yes], [have_cairo=no])
AM_CONDITIONAL([HAVE_CAIRO], [test "$have_cairo" = yes])

have_z3=no
AC_CHECK_HEADERS([z3.h], [AC_CHECK_LIB([z3], [Z3_solver_interrupt], [have_z3=yes])])
AM_CONDITIONAL([HAVE_Z3], [test "$have_z3" = yes])

# libclang has no pkg-config file. Debian keeps each version in a folder of its own.
AC_ARG_VAR([LIBCLANG_CFLAGS], [C compiler flags for libclang 17 or later])
AC_ARG_VAR([LIBCLANG_LIBS], [linker flags for libclang])
AS_IF([test -z "$LIBCLANG_CFLAGS$LIBCLANG_LIBS"], [
  LIBCLANG_LIBS=-lclang
  for llvm in /usr/lib/llvm-19 /usr/lib/llvm-2@<:@0-9@:>@ /usr/lib/llvm-18 /usr/lib/llvm-17; do
    AS_IF([test -f "$llvm/include/clang-c/Index.h"], [
      LIBCLANG_CFLAGS="-isystem $llvm/include"
      LIBCLANG_LIBS="-L$llvm/lib -Wl,-rpath,$llvm/lib -lclang"
      break])
  done])
AC_MSG_CHECKING([for libclang 17 or later])
saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
CPPFLAGS="$CPPFLAGS $LIBCLANG_CFLAGS" LIBS="$LIBCLANG_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <clang-c/Index.h>]],
                 [[return clang_getCursorBinaryOperatorKind(clang_getNullCursor());]])],
  [have_libclang=yes], [have_libclang=no LIBCLANG_CFLAGS= LIBCLANG_LIBS=])
CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS
AC_MSG_RESULT([$have_libclang])
AM_CONDITIONAL([HAVE_LIBCLANG], [test "$have_libclang" = yes])

# The front end for Java reads jars with libarchive, and its models are written in Java.
AC_ARG_VAR([JAVAC], [the compiler of a JDK, version 11 or later])
AC_CHECK_PROG([JAVAC], [javac], [javac])
AC_CHECK_PROG([JAR], [jar], [jar])
PKG_CHECK_MODULES([ARCHIVE], [libarchive], [have_archive=yes], [have_archive=no])
AM_CONDITIONAL([HAVE_JAVA], [test -n "$JAVAC" && test -n "$JAR" && test "$have_archive" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
