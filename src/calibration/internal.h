/* What the files of the calibration share. */
#ifndef QUENCH_CALIBRATION_INTERNAL_H
#define QUENCH_CALIBRATION_INTERNAL_H

#include <quench/calibration.h>

/* Puts a number for n in an element of the ring of `formulas`, which leaves a polynomial in beta.
 */
void qn_cal_at_n(fmpq_poly_t in_beta, const fmpq_mpoly_t polynomial,
                 const qn_cal_formulas *formulas, const fmpz_t n);

/* Divides a fraction in that ring by the powers of n and beta that its two parts share. */
void qn_cal_cancel_powers(fmpq_mpoly_t numerator, fmpq_mpoly_t denominator,
                          const fmpq_mpoly_ctx_t ring);

/* Refuses a beta that is too long. */
qn_status qn_cal_check_beta(const fmpq_t beta, qn_error *err);

/* The refusal of a singular M_cal. */
qn_status qn_cal_refuse_singular(ulong order, qn_error *err);

#endif
