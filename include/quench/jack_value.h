/* Values of one Jack polynomial P_kappa, by the branching rule.

   Both functions take alpha > 0 and any points, repeated and zero ones too. Time is O(n) times the
   number of horizontal strips inside kappa, and memory O(min(n, 17)) times the partitions inside
   it; a job past QN_MAX_BRANCHING_STEPS is refused before it starts. */
#ifndef QUENCH_JACK_VALUE_H
#define QUENCH_JACK_VALUE_H

#include <quench/core.h>
#include <quench/partition.h>

#include QN_CALCIUM_HEADER(qqbar.h)

#define QN_MAX_BRANCHING_STEPS 4e9

/* A ball that contains P_kappa(x[0], ..., x[n-1]), at working precision prec. It may be
   indeterminate if two of the balls contain 0 without being 0. */
QN_API qn_status qn_jack_p_value(acb_t value, qn_partition kappa, const fmpq_t alpha, acb_srcptr x,
                                 slong n, slong prec, const qn_context *ctx, qn_error *err);

/* Whether qn_jack_p_value_exact takes these points: each is in Q(i), or is listed as often as
   each of its conjugates, like the eigenvalues of a rational matrix. */
QN_API bool qn_spectrum_is_rational(qqbar_srcptr x, slong n);

/* P_kappa(x) = re + i im exactly. */
QN_API qn_status qn_jack_p_value_exact(fmpq_t re, fmpq_t im, qn_partition kappa, const fmpq_t alpha,
                                       qqbar_srcptr x, slong n, const qn_context *ctx,
                                       qn_error *err);

#endif
