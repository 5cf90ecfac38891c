/* The unitary HCIZ integral of exp tr(A U B U*), as a ball at one working precision. */
#ifndef QUENCH_HAAR_HCIZ_UNITARY_H
#define QUENCH_HAAR_HCIZ_UNITARY_H

#include <quench/core.h>

#include QN_ARB_HEADER(acb_mat.h)

/* `count` eigenvalues; the others, up to the dimension, are exactly 0. */
typedef struct {
    acb_ptr values;
    slong count;
} qn_ball_spectrum;

/* Each method reports what it would cost, so that the cheapest can be taken or all refused. */
typedef struct {
    double products; /* multiplications at the working precision */
    double numbers;  /* held at once */
} qn_hciz_cost;

/* As one power series, with a determinant as small as the lower rank. Both spectra should be of
   about the same magnitude. */
qn_hciz_cost qn_hciz_series_cost(qn_ball_spectrum a, qn_ball_spectrum b, slong n, slong prec);
void qn_hciz_series(acb_t value, qn_ball_spectrum a, qn_ball_spectrum b, slong n, slong prec);

/* As the n by n determinant of exponentials; a and b list all n eigenvalues. */
qn_hciz_cost qn_hciz_determinant_cost(slong n);
void qn_hciz_determinant(acb_t value, qn_ball_spectrum a, qn_ball_spectrum b, slong prec);

/* As a determinant of the size of a, whose values are not 0; b lists n distinct eigenvalues,
   and is reordered. */
qn_hciz_cost qn_hciz_residues_cost(slong rank, slong n);
void qn_hciz_residues(acb_t value, qn_ball_spectrum a, qn_ball_spectrum b, slong prec);

/* Row i of `rows` gets the divided differences of 1, x, x^2, ... at the first i + 1 of the last
   `rows` values, with the earlier values joined to every row: entry (i, l) is h_(l-i) of them. */
void qn_divided_powers(acb_mat_t rows, qn_ball_spectrum x, slong prec);

/* An upper bound on the absolute values. */
void qn_ball_spectrum_bound(mag_t bound, qn_ball_spectrum x);

/* Widens a ball; a real one stays real. */
static inline void qn_add_truncation_error(acb_t x, const mag_t error, bool real)
{
    arb_add_error_mag(acb_realref(x), error);
    if (!real)
        arb_add_error_mag(acb_imagref(x), error);
}

/* The determinant of a matrix whose entries differ vastly in size. The matrix is overwritten. */
void qn_scaled_determinant(acb_t determinant, acb_mat_t matrix, slong prec);

#endif
