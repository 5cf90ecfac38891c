/* The ranges of the parameters. */
#ifndef QUENCH_CAPACITY_DOMAIN_H
#define QUENCH_CAPACITY_DOMAIN_H

#include <quench/core.h>

qn_status qn_require_margin(const fmpq_t kappa, qn_error *err);
qn_status qn_require_quadrature_digits(slong digits, qn_error *err);
qn_status qn_require_quadrature_bits(slong prec, qn_error *err);

#endif
