/* Capacities from Gardner's formula, and their inverse. */
#include <quench/capacity.h>

#include "capacity/root.h"

#include QN_ARB_HEADER(arb_hypgeom.h)

/* 1/a = E (k - t)_+^2 = (1 + k^2) Phi(k) + k phi(k) at k = sqrt(2) kappa, which is
   (1/2 + kappa^2) erfc(-kappa) + kappa exp(-kappa^2) / sqrt(pi). */
static void mean_square_shortfall(arb_t value, const arb_t kappa, slong prec)
{
    arb_t square, density, factor;
    arb_init(square);
    arb_init(density);
    arb_init(factor);
    arb_sqr(square, kappa, prec);
    arb_neg(density, square);
    arb_exp(density, density, prec);
    arb_const_sqrt_pi(factor, prec);
    arb_div(density, density, factor, prec);
    arb_mul(density, density, kappa, prec);

    arb_hypgeom_erf(value, kappa, prec);
    arb_add_ui(value, value, 1, prec);
    arb_set_d(factor, 0.5);
    arb_add(factor, factor, square, prec);
    arb_mul(value, value, factor, prec);
    arb_add(value, value, density, prec);
    arb_clear(square);
    arb_clear(density);
    arb_clear(factor);
}

void qn_capacity(arb_t alpha, qn_perceptron_model model, const arb_t kappa, slong prec)
{
    if (arb_contains_negative(kappa)) {
        arb_indeterminate(alpha);
        return;
    }
    mean_square_shortfall(alpha, kappa, prec);
    arb_add_ui(alpha, alpha, model == QN_REAL_CONSTRAINED, prec);
    arb_ui_div(alpha, 2, alpha, prec);
}

/* log of the shortfall at kappa = e^x, over its target. */
static void shortfall_excess(arb_t value, const arb_t x, const void *target, slong prec)
{
    arb_t other;
    arb_init(other);
    arb_exp(other, x, prec);
    mean_square_shortfall(value, other, prec);
    arb_set_fmpq(other, target, prec);
    arb_div(value, value, other, prec);
    arb_log(value, value, prec);
    arb_clear(other);
}

bool qn_margin_at_load(arb_t kappa, qn_perceptron_model model, const fmpq_t load, slong prec)
{
    fmpq_t target, at_zero;
    fmpq_init(target);
    fmpq_init(at_zero);
    fmpq_set_si(at_zero, 1, 2);
    fmpq_inv(target, load);
    fmpq_mul_2exp(target, target, 1);
    fmpq_sub_ui(target, target, model == QN_REAL_CONSTRAINED);
    int order = fmpq_cmp(target, at_zero);
    arb_zero(kappa);
    if (order > 0) {
        qn_enclose_root(kappa, shortfall_excess, target, prec);
        arb_exp(kappa, kappa, prec);
    }
    fmpq_clear(target);
    fmpq_clear(at_zero);
    return order >= 0;
}
