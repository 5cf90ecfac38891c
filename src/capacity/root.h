#ifndef QUENCH_CAPACITY_ROOT_H
#define QUENCH_CAPACITY_ROOT_H

#include <quench/core.h>

typedef void (*qn_real_function)(arb_t value, const arb_t x, const void *data, slong prec);

/* Encloses a root of a continuous f that is negative far to the left and positive far to the
   right, by a proved change of sign. Indeterminate if prec is too low to show one. */
void qn_enclose_root(arb_t root, qn_real_function f, const void *data, slong prec);

#endif
