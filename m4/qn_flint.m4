# QN_FLINT: sets FLINT_CFLAGS and FLINT_LIBS, for FLINT 3 or for FLINT 2.9 with Arb and Calcium.
AC_DEFUN([QN_FLINT], [
  AC_ARG_WITH([flint], [AS_HELP_STRING([--with-flint=PREFIX], [use the FLINT installed under PREFIX])],
    [FLINT_CFLAGS="-isystem $withval/include"
     FLINT_LIBS="-L$withval/lib -Wl,-rpath,$withval/lib"
     LDFLAGS="$LDFLAGS -Wl,-rpath,$withval/lib"])
  qn_saved_CPPFLAGS=$CPPFLAGS
  qn_saved_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $FLINT_CFLAGS"
  AC_MSG_CHECKING([for FLINT])
  AC_COMPILE_IFELSE(
    [AC_LANG_PROGRAM([[#include <flint/flint.h>]], [[_Static_assert(__FLINT_RELEASE >= 30000, "");]])],
    [FLINT_LIBS="$FLINT_LIBS -lflint -lmpfr -lgmp"],
    [FLINT_LIBS="$FLINT_LIBS -lcalcium -lantic -lflint-arb -lflint -lmpfr -lgmp"])
  CPPFLAGS="$CPPFLAGS -I$srcdir/include"
  LIBS="$FLINT_LIBS $LIBS"
  AC_LINK_IFELSE(
    [AC_LANG_PROGRAM([[#include <quench/compat.h>]], [[arb_t x; arb_init(x); arb_const_pi(x, 64);]])],
    [AC_MSG_RESULT([$FLINT_LIBS])],
    [AC_MSG_ERROR([FLINT 3, or FLINT 2.9 with Arb, Antic and Calcium, is missing])])
  CPPFLAGS=$qn_saved_CPPFLAGS
  LIBS=$qn_saved_LIBS
  AC_SUBST([FLINT_CFLAGS])
  AC_SUBST([FLINT_LIBS])
])
