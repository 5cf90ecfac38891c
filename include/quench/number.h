/* Computed numbers as text: exact forms, and decimals whose every digit is right. */
#ifndef QUENCH_NUMBER_H
#define QUENCH_NUMBER_H

#include <quench/core.h>

#define QN_MAX_DIGITS 100000L

/* Each member is NULL where it does not apply. Start from a struct of zeros. */
typedef struct {
    char *exact;   /* as PARI/GP reads it */
    char *decimal; /* rounded to nearest, ties away from zero; "0" if it cannot be told from 0 */
    char *radius;  /* a rigorous bound on |value - decimal|, for values known only as a ball */
} qn_number;

/* A real value has no member set in im. */
typedef struct {
    qn_number re, im;
} qn_complex;

/* Release the strings and leave a struct of zeros. */
QN_API void qn_number_clear(qn_number *x);
QN_API void qn_complex_clear(qn_complex *z);

/* Sets the exact form and the decimal, to 1 <= digits <= QN_MAX_DIGITS significant digits. A
   decimal that is exact has no trailing zeros. */
QN_API void qn_number_set_fmpq(qn_number *x, const fmpq_t value, slong digits);

/* Sets the decimal and radius if the whole ball rounds alike; otherwise false, with x unchanged. */
QN_API bool qn_number_set_arb(qn_number *x, const arb_t value, slong digits);

/* A decimal of two or three digits that is at least |error|, for every point of a finite ball. */
QN_API char *qn_radius_string(const arb_t error);

/* Enclose some fixed values, more tightly as prec grows. An indeterminate ball asks for more. */
typedef qn_status (*qn_arb_fn)(arb_ptr values, slong prec, void *data, qn_error *err);
typedef qn_status (*qn_acb_fn)(acb_ptr values, slong prec, void *data, qn_error *err);

/* Doubles the precision until all `count` values of `enclose` round surely, and sets the decimal
   and radius of each. A value that stays on a rounding tie gets one digit more; one that stays on
   zero is "0" with its radius. QN_UNDECIDED if four million bits do not settle it. */
QN_API qn_status qn_certify(qn_number *out, slong count, qn_arb_fn enclose, void *data,
                            slong digits, qn_error *err);
QN_API qn_status qn_certify_complex(qn_complex *out, slong count, qn_acb_fn enclose, void *data,
                                    slong digits, qn_error *err);

/* The double nearest to a rational. (FLINT's fmpq_get_d rounds towards zero.) */
QN_API double qn_nearest_double(const fmpq_t value);

/* A polynomial in the variable `name` as PARI/GP reads it, highest power first. */
QN_API char *qn_polynomial_string(const fmpq_poly_t polynomial, const char *name);

#endif
