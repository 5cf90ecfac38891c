/* Theorem 1 of "Shortcomings and capacities of real-constrained neural networks in complex spaces"
   as printed, with its undefined quantities as parameters. */
#include <quench/capacity.h>

#include "capacity/domain.h"

#include <math.h>

static void real_capacity(arb_t value, const arb_t q, const arb_t slope, const arb_t g_r,
                          slong prec)
{
    arb_t odds;
    arb_init(odds);
    arb_sub_ui(odds, q, 1, prec);
    arb_neg(odds, odds);
    arb_div(odds, q, odds, prec);
    arb_sub(odds, odds, g_r, prec);
    arb_div(value, odds, slope, prec);
    arb_clear(odds);
}

void qn_printed_real_capacity(arb_t value, const arb_t q, const arb_t kappa, const arb_t g_r,
                              slong prec)
{
    arb_t slope;
    arb_init(slope);
    qn_replica_integral_slope(slope, q, kappa, prec);
    real_capacity(value, q, slope, g_r, prec);
    arb_clear(slope);
}

void qn_printed_free_capacity(arb_t value, const arb_t rho, const arb_t b, const arb_t g_c,
                              slong prec)
{
    arb_t numerator;
    arb_init(numerator);
    arb_mul_2exp_si(numerator, rho, 2);
    arb_log(numerator, numerator, prec);
    arb_add(numerator, numerator, b, prec);
    arb_sub_ui(numerator, numerator, 1, prec);
    arb_neg(numerator, numerator);
    arb_div(value, numerator, g_c, prec);
    arb_clear(numerator);
}

enum { G_R, G_C, B, Q, KAPPA, RHO, SLOPE, REAL, FREE, BALLS };
_Static_assert((int)SLOPE == (int)QN_PRINTED_COUNT, "the parameters come first");

static arb_ptr parameter_balls(const fmpq *parameters, slong prec)
{
    arb_ptr at = _arb_vec_init(BALLS);
    for (int i = 0; i < QN_PRINTED_COUNT; i++)
        arb_set_fmpq(at + i, parameters + i, 2 * prec);
    return at;
}

static qn_status require_domain(const fmpq *parameters, int varied, qn_error *err)
{
    if (fmpq_sgn(parameters + Q) < 0 || fmpq_cmp_ui(parameters + Q, 1) >= 0)
        return qn_fail(err, QN_BAD_INPUT,
                       "q must be in [0, 1): at q = 1 the formula is 0 for every finite G_r'");
    if (varied != G_C && fmpq_is_zero(parameters + G_C))
        return qn_fail(err, QN_BAD_INPUT, "(5.187) divides by dG_c/drho, which is 0");
    return qn_require_margin(parameters + KAPPA, err);
}

static qn_status enclose_printed(arb_ptr values, slong prec, void *parameters, qn_error *err)
{
    QN_TRY(qn_require_quadrature_bits(prec, err));
    arb_ptr at = parameter_balls(parameters, prec);
    qn_printed_real_capacity(values, at + Q, at + KAPPA, at + G_R, prec);
    qn_printed_free_capacity(values + 1, at + RHO, at + B, at + G_C, prec);
    arb_div(values + 2, values, values + 1, prec);
    _arb_vec_clear(at, BALLS);

    /* The one zero that balls would not show: G_r' = q/(1 - q). */
    const fmpq *exact = parameters;
    fmpq_t excess;
    fmpq_init(excess);
    fmpq_sub(excess, exact + Q, exact + G_R);
    fmpq_addmul(excess, exact + Q, exact + G_R);
    if (fmpq_is_zero(excess)) {
        arb_zero(values);
        arb_zero(values + 2);
    }
    fmpq_clear(excess);
    return QN_OK;
}

qn_status qn_printed_numbers(qn_number out[3], const fmpq *parameters, slong digits, qn_error *err)
{
    QN_TRY(require_domain(parameters, -1, err));
    QN_TRY(qn_require_quadrature_digits(digits, err));
    if (fmpq_sgn(parameters + RHO) <= 0 || fmpq_cmp_ui(parameters + RHO, 1) > 0)
        return qn_fail(err, QN_BAD_INPUT, "rho must be in (0, 1]");
    /* The pole is at rho = exp(1 - B')/4, which is rational only here. */
    if (fmpq_is_one(parameters + B) && fmpq_equal(parameters + RHO, &(const fmpq){1, 4}))
        return qn_fail(err, QN_BAD_INPUT, "the ratio has a pole at rho = 1/4, B' = 1");
    return qn_certify(out, 3, enclose_printed, (void *)parameters, digits, err);
}

qn_status qn_printed_grid(double *values, size_t side, const fmpq *parameters, int varied,
                          double x_low, double x_high, qn_error *err)
{
    const slong prec = 64;
    if (varied < G_R || varied > B || !(x_low < x_high))
        return qn_fail(err, QN_BAD_INPUT,
                       "a heat map needs a term to vary, and a range of X from low to high");
    QN_TRY(require_domain(parameters, varied, err));
    arb_ptr at = parameter_balls(parameters, prec);
    qn_replica_integral_slope(at + SLOPE, at + Q, at + KAPPA, prec);
    for (size_t j = 0; j < side; j++) {
        arb_set_d(at + varied, x_low + (x_high - x_low) * ((double)j + 0.5) / (double)side);
        arb_sub(at + varied, at + varied, at + (varied + 1) % 3, prec);
        arb_sub(at + varied, at + varied, at + (varied + 2) % 3, prec);
        real_capacity(at + REAL, at + Q, at + SLOPE, at + G_R, prec);
        for (size_t i = 0; i < side; i++) {
            arb_set_d(at + RHO, ((double)i + 0.5) / (double)side);
            qn_printed_free_capacity(at + FREE, at + RHO, at + B, at + G_C, prec);
            arb_div(at + FREE, at + REAL, at + FREE, prec);
            values[i * side + j] =
                arb_is_finite(at + FREE) ? arf_get_d(arb_midref(at + FREE), ARF_RND_NEAR) : NAN;
        }
    }
    _arb_vec_clear(at, BALLS);
    return QN_OK;
}
