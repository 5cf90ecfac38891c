/* Arithmetic on re + im I with rational parts, in place. */
#ifndef QUENCH_CORE_COMPLEX_RATIONAL_H
#define QUENCH_CORE_COMPLEX_RATIONAL_H

#include <quench/core.h>

/* (re + im I) *= (c + d I); the two may be the same. */
void qn_complex_rational_multiply(fmpq_t re, fmpq_t im, const fmpq_t c, const fmpq_t d);

/* Replaces re + im I, which is not zero, by its reciprocal. */
void qn_complex_rational_invert(fmpq_t re, fmpq_t im);

#endif
