/* quench's own quantities, for use in claims:

     m11 m12 m21 m22 det c1 c2 (n, beta, K)   the calibration matrix of order K, for n >= 6
     moment(n, k)                             E Tr X^k for quartic terms
     moment(n, k, q)                          the same for terms of q sites

   K, k and q must be numbers; n and beta may be any expressions. */
#ifndef QUENCH_QUANTITIES_H
#define QUENCH_QUANTITIES_H

#include <quench/core.h>

/* A qn_quantity_supplier (see prove.h). `data` is a `const qn_context *`, or NULL. A calibration
   entry takes a few milliseconds, and a moment as long as in moments.h. */
QN_API qn_status qn_quench_quantities(char **formula, const char *name,
                                      const fmpq *const *constants, size_t count, void *data,
                                      qn_error *err);

#endif
