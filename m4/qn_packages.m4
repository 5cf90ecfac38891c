# QN_PACKAGES(PREFIX, MODULES): PKG_CHECK_MODULES, with the headers exempt from our warnings.
AC_DEFUN([QN_PACKAGES], [
  PKG_CHECK_MODULES([$1], [$2])
  $1_CFLAGS=`echo " $$1_CFLAGS" | sed 's/ -I/ -isystem /g'`
])
