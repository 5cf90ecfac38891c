/* Storage capacity of the complex perceptron.

   N complex weights with |w|^2 = N give a pattern z the pre-activation psi = w* z / sqrt(N). It is
   stored with margin kappa if Re psi >= kappa and, in the real-constrained model, Im psi = 0.
   Random patterns have independent circular Gaussian entries with E|z|^2 = 1, and the load is alpha
   = P/N. Phi is the standard normal distribution function, and Dt its measure. Balls in give balls
   out. */
#ifndef QUENCH_CAPACITY_H
#define QUENCH_CAPACITY_H

#include <quench/core.h>

#define QN_MAX_PATTERNS 1000000UL

typedef enum { QN_FREE, QN_REAL_CONSTRAINED } qn_perceptron_model;

/* The exact chance that `patterns` random patterns can be stored by n weights at kappa = 0. Needs
   1 <= n, patterns <= QN_MAX_PATTERNS. */
QN_API qn_status qn_storage_probability(fmpq_t p, qn_perceptron_model model, ulong n,
                                        ulong patterns, qn_error *err);

/* The largest load at margin kappa >= 0: 2a when free and 2a/(1+a) when constrained, where
   1/a = E (sqrt(2) kappa - t)_+^2. Indeterminate if kappa is negative. */
QN_API void qn_capacity(arb_t alpha, qn_perceptron_model model, const arb_t kappa, slong prec);

/* I(q, k) = int Dt log Phi((sqrt(q) t - k) / sqrt(1 - q)) and its derivative in q, for 0 <= q < 1,
   by rigorous quadrature. Indeterminate outside that range. */
QN_API void qn_replica_integral(arb_t value, const arb_t q, const arb_t k, slong prec);
QN_API void qn_replica_integral_slope(arb_t value, const arb_t q, const arb_t k, slong prec);

/* The capacity paper's (5.107) before its limit: (q/(1-q) - g_r) / (dI/dq)(q, kappa), where g_r is
   its undefined G_r'(q). */
QN_API void qn_printed_real_capacity(arb_t value, const arb_t q, const arb_t kappa, const arb_t g_r,
                                     slong prec);

/* Its (5.187) before its limit: (1 - log rho - 2 log 2 - b) / g_c, where b and g_c are its
   undefined B'(rho) and dG_c/drho. */
QN_API void qn_printed_free_capacity(arb_t value, const arb_t rho, const arb_t b, const arb_t g_c,
                                     slong prec);

#endif
