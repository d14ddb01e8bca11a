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
AC_PROG_AWK
AC_PROG_LN_S
AC_PROG_LEX([noyywrap])
# The default, "bison -y", rejects the Bison extensions that the grammars use.
AC_CHECK_PROG([BISON], [bison], [bison], [false])
AC_SUBST([YACC], ["$BISON -o y.tab.c"])

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.64])
PKG_CHECK_MODULES([CGRAPH], [libcgraph])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([make check needs cmocka])])
AC_SEARCH_LIBS([dlopen], [dl])

# Z3 is loaded at run time, so only its header is needed here.
AC_CHECK_HEADERS([z3.h], [have_z3=yes], [have_z3=no])
AM_CONDITIONAL([HAVE_Z3], [test "$have_z3" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
