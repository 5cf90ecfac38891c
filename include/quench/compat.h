/* FLINT 2.9 (with Arb and Calcium as separate libraries) and FLINT 3 behind one set of names.
   Include this before <complex.h> or <lapacke.h>: their macro I breaks FLINT 2.9. */
#ifndef QUENCH_COMPAT_H
#define QUENCH_COMPAT_H

/* FLINT 3 declares its stdio, GMP and MPFR functions only if these come first. */
#include <gmp.h>
#include <mpfr.h>
#include <stdio.h>

#include <flint/flint.h>

/* Use as `#include QN_ARB_HEADER(arb_mat.h)` or `#include QN_CALCIUM_HEADER(qqbar.h)`. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#if __FLINT_RELEASE >= 30000
#define QN_ARB_HEADER(name) <flint/name>
#define QN_CALCIUM_HEADER(name) <flint/name>
#else
#define QN_ARB_HEADER(name) <name>
#define QN_CALCIUM_HEADER(name) <calcium/name>
#endif
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#include <flint/fmpq.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpq_vec.h>
#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_vec.h>
#include <flint/ulong_extras.h>

#include QN_ARB_HEADER(acb.h)
#include QN_ARB_HEADER(arb.h)

#endif
