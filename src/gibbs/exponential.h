/* exp(-H) of one block, as a polynomial in H. */
#ifndef QN_GIBBS_EXPONENTIAL_H
#define QN_GIBBS_EXPONENTIAL_H

#include "gibbs/hermitian.h"

enum { QN_MAX_POWER = 5 };

/* A polynomial of degree 4s, written (U + V)(U - V) + F with U of degree 2s and V and F of degree
   s: given x^2 .. x^s, it takes two more products. Coefficients are those of 1, x, x^2, ... */
typedef struct {
    double u[2 * QN_MAX_POWER + 1], v[QN_MAX_POWER + 1], f[QN_MAX_POWER + 1];
} qn_split_polynomial;

/* The Chebyshev series of exp(radius x) on [-1, 1], cut off after degree 4s, and a bound on its
   error. Needs 2 <= s <= QN_MAX_POWER and 1e-3 <= radius <= 2s. */
qn_split_polynomial qn_exp_polynomial(unsigned s, double radius);
double qn_exp_polynomial_error(unsigned s, double radius);

/* What `steps` <= 32 Lanczos steps tell of the spectrum of a matrix. */
typedef struct {
    double radius; /* holds all eigenvalues, but for a margin that `steps` steps cannot see */
    double lowest; /* some eigenvalue is at most this */
} qn_spectral_range;

qn_spectral_range qn_lanczos_range(const qn_layout *layout, const double *a, unsigned steps,
                                   double *scratch);

/* Doubles of work space for qn_exponential. */
size_t qn_exponential_work(const qn_layout *layout);

/* The cost of qn_exponential in products, for a guess at the spectral radius. */
double qn_exponential_cost(double radius, double accuracy);

/* H is at the start of `work`. Returns a matrix R within `work`, and sets *log_scale, such that
   exp(-H) = exp(*log_scale) R to within `accuracy` times its trace norm. */
const double *qn_exponential(const qn_layout *layout, double *log_scale, double *work,
                             double accuracy);

#endif
