/* Taylor series with ball coefficients, and the enclosures that they give. */

#include "prove/tape.h"

#include QN_ARB_HEADER(arb_hypgeom.h)

static void set_indeterminate(arb_poly_t out, slong length)
{
    arb_poly_fit_length(out, length);
    _arb_vec_indeterminate(out->coeffs, length);
    _arb_poly_set_length(out, length);
}

static int constant_term_sign(const arb_poly_t u)
{
    return u->length ? arb_sgn_nonzero(u->coeffs) : 0;
}

/* The derivative of 1/gamma of this order, composed with u. */
static void rgamma_series(arb_poly_t out, slong order, const arb_poly_t u, slong length, slong prec)
{
    arb_poly_t outer, inner;
    arb_poly_init(outer);
    arb_poly_init(inner);
    arb_poly_set_trunc(outer, u, 1);
    arb_poly_set_coeff_si(outer, 1, 1);
    arb_poly_rgamma_series(outer, outer, length + order, prec);
    for (slong i = 0; i < order; i++)
        arb_poly_derivative(outer, outer, prec);
    arb_poly_set(inner, u);
    arb_poly_set_coeff_si(inner, 0, 0);
    arb_poly_compose_series(out, outer, inner, length, prec);
    arb_poly_clear(outer);
    arb_poly_clear(inner);
}

/* The floor is analytic where it is constant. */
static void floor_series(arb_poly_t out, const arb_poly_t u, slong length, slong prec)
{
    arb_t value;
    arb_init(value);
    arb_poly_get_coeff_arb(value, u, 0);
    if (!arb_is_finite(value) || arb_contains_int(value)) {
        set_indeterminate(out, length);
    } else {
        arb_floor(value, value, prec);
        arb_poly_set_arb(out, value);
    }
    arb_clear(value);
}

void qn_series_apply(arb_poly_t out, term like, const arb_poly_t u, slong length, slong prec)
{
    static void (*const functions[])(arb_poly_t, const arb_poly_t, slong, slong) = {
        [TERM_EXP] = arb_poly_exp_series,   [TERM_LOG] = arb_poly_log_series,
        [TERM_SIN] = arb_poly_sin_series,   [TERM_COS] = arb_poly_cos_series,
        [TERM_ATAN] = arb_poly_atan_series, [TERM_ERFC] = arb_hypgeom_erfc_series,
        [TERM_FLOOR] = floor_series,
    };
    int sign = constant_term_sign(u);
    if (!_arb_vec_is_finite(u->coeffs, u->length) || (like->kind == TERM_LOG && sign <= 0) ||
        (like->kind == TERM_ABS && sign == 0))
        set_indeterminate(out, length);
    else if (like->kind == TERM_ABS)
        (sign > 0 ? arb_poly_set : arb_poly_neg)(out, u);
    else if (like->kind == TERM_RGAMMA)
        rgamma_series(out, fmpz_get_si(fmpq_numref(like->value)), u, length, prec);
    else
        functions[like->kind](out, u, length, prec);
}

static void power_series(arb_poly_t out, const arb_poly_t u, const fmpq_t exponent, slong length,
                         slong prec)
{
    int sign = constant_term_sign(u);
    bool small = qn_is_whole(exponent) && fmpz_bits(fmpq_numref(exponent)) < 60;
    slong n = small ? fmpz_get_si(fmpq_numref(exponent)) : 0;
    if (n > 0) {
        arb_poly_pow_ui_trunc_binexp(out, u, (ulong)n, length, prec);
    } else if (n < 0 && sign != 0) {
        arb_poly_inv_series(out, u, length, prec);
        arb_poly_pow_ui_trunc_binexp(out, out, (ulong)-n, length, prec);
    } else if (sign > 0) {
        arb_t power;
        arb_init(power);
        arb_set_fmpq(power, exponent, prec);
        arb_poly_pow_arb_series(out, u, power, length, prec);
        arb_clear(power);
    } else {
        set_indeterminate(out, length);
    }
}

static void weighted_series(tape_step *step, slong length, slong prec)
{
    term t = step->term;
    arb_poly_t piece;
    arb_t weight;
    arb_poly_init(piece);
    arb_init(weight);
    arb_set_fmpq(weight, t->kind == TERM_ADD ? t->value : &(fmpq){1, 1}, prec);
    arb_poly_set_arb(step->series, weight);
    for (size_t i = 0; i < t->length; i++) {
        if (t->kind == TERM_ADD) {
            arb_set_fmpq(weight, t->parts[i].weight, prec);
            arb_poly_scalar_mul(piece, step->parts[i]->series, weight, prec);
            arb_poly_add(step->series, step->series, piece, prec);
        } else {
            power_series(piece, step->parts[i]->series, t->parts[i].weight, length, prec);
            arb_poly_mullow(step->series, step->series, piece, length, prec);
        }
    }
    arb_poly_clear(piece);
    arb_clear(weight);
}

static void step_series(tape_step *step, const arb_t x, slong length, slong prec)
{
    term t = step->term;
    if (!t->slots) {
        arb_t value;
        arb_init(value);
        qn_tape_step_enclose(step, prec);
        qn_interval_get_arb(value, &step->value, prec);
        arb_poly_set_arb(step->series, value);
        arb_clear(value);
    } else if (t->kind == TERM_VARIABLE) {
        arb_poly_set_arb(step->series, x);
        arb_poly_set_coeff_si(step->series, 1, 1);
    } else if (t->kind == TERM_ADD || t->kind == TERM_MUL) {
        weighted_series(step, length, prec);
    } else if (t->kind == TERM_POW && constant_term_sign(step->parts[0]->series) > 0) {
        arb_poly_pow_series(step->series, step->parts[0]->series, step->parts[1]->series, length,
                            prec);
    } else if (t->kind >= TERM_EXP) {
        qn_series_apply(step->series, t, step->parts[0]->series, length, prec);
    } else {
        set_indeterminate(step->series, length);
    }
}

/* The first `length` Taylor coefficients of the first root in its only variable, for every centre
   in the ball x. They are not finite unless the root is analytic there. */
static void tape_series(arb_poly_t out, tape *t, const arb_t x, slong length, slong prec)
{
    for (tape_step *step = t->steps; step <= t->roots[0]; step++) {
        step_series(step, x, length, prec);
        /* A later product with an exact zero must not hide a singularity. */
        if (!_arb_vec_is_finite(step->series->coeffs, step->series->length)) {
            set_indeterminate(out, length);
            return;
        }
    }
    arb_poly_set(out, t->roots[0]->series);
}

/* Horner's rule on [0, radius], or on [-radius, 0] if `left`: on one side of the centre it keeps
   the sign of each tail, as it would not on both at once. */
static void bound_half(interval *out, const arb_poly_t p, const mag_t radius, bool left, slong prec)
{
    interval step, coefficient;
    qn_interval_init(&step);
    qn_interval_init(&coefficient);
    arf_set_mag(step.hi, radius);
    if (left)
        qn_interval_neg(&step, &step);
    qn_interval_set_si(out, 0, 0);
    for (slong k = p->length - 1; k >= 0; k--) {
        qn_interval_set_arb(&coefficient, p->coeffs + k, prec);
        qn_interval_mul(out, out, &step, prec);
        qn_interval_add(out, out, &coefficient, prec);
    }
    qn_interval_clear(&step);
    qn_interval_clear(&coefficient);
}

void qn_tape_taylor_form(interval *out, tape *t, const interval *x, slong order, slong prec)
{
    arb_t ball, point;
    arb_poly_t model, wide;
    interval left, right;
    arb_init(ball);
    arb_init(point);
    arb_poly_init(model);
    arb_poly_init(wide);
    qn_interval_init(&left);
    qn_interval_init(&right);

    qn_interval_get_arb(ball, x, prec);
    tape_series(wide, t, ball, order + 1, prec);
    if (_arb_vec_is_finite(wide->coeffs, wide->length)) {
        arb_get_mid_arb(point, ball);
        tape_series(model, t, point, order, prec);
        arb_poly_get_coeff_arb(point, wide, order);
        arb_poly_set_coeff_arb(model, order, point);
        bound_half(&left, model, arb_radref(ball), true, prec);
        bound_half(&right, model, arb_radref(ball), false, prec);
        qn_interval_hull(&left, &left, &right);
        qn_interval_intersect(out, out, &left);
    }
    arb_clear(ball);
    arb_clear(point);
    arb_poly_clear(model);
    arb_poly_clear(wide);
    qn_interval_clear(&left);
    qn_interval_clear(&right);
}
