/* The secant method, kept inside a bracket. (Arb's Newton iteration needs derivatives of f on
   wide balls, which a quadrature gives poorly.) */
#include "capacity/root.h"

enum { LOW, HIGH, OLD, OLD_VALUE, NEW, NEW_VALUE, STEP, BALLS };

typedef struct {
    qn_real_function f;
    const void *data;
    slong prec;
    arb_ptr at;
} search;

static bool has_sign(const search *s, const arb_t x, int sign, slong prec)
{
    s->f(s->at + NEW_VALUE, x, s->data, prec);
    return arb_sgn_nonzero(s->at + NEW_VALUE) == sign;
}

static bool widen(const search *s, arb_t end, int sign)
{
    arb_set_si(end, sign);
    for (int doublings = 0; doublings < s->prec; doublings++) {
        if (has_sign(s, end, sign, 32) || has_sign(s, end, sign, s->prec))
            return true;
        if (!arb_is_finite(s->at + NEW_VALUE) || arb_contains_zero(s->at + NEW_VALUE))
            break;
        arb_mul_2exp_si(end, end, 1);
    }
    return false;
}

/* Moves NEW along the secant, or to the middle if that leaves the bracket. */
static void advance(const search *s, bool bisect)
{
    arb_ptr at = s->at;
    arb_sub(at + STEP, at + NEW, at + OLD, s->prec);
    arb_sub(at + OLD_VALUE, at + NEW_VALUE, at + OLD_VALUE, s->prec);
    arb_div(at + STEP, at + STEP, at + OLD_VALUE, s->prec);
    arb_set(at + OLD, at + NEW);
    arb_set(at + OLD_VALUE, at + NEW_VALUE);
    arb_submul(at + NEW, at + STEP, at + NEW_VALUE, s->prec);
    arb_get_mid_arb(at + NEW, at + NEW);
    if (bisect || !arb_lt(at + LOW, at + NEW) || !arb_lt(at + NEW, at + HIGH)) {
        arb_add(at + NEW, at + LOW, at + HIGH, s->prec);
        arb_mul_2exp_si(at + NEW, at + NEW, -1);
        arb_get_mid_arb(at + NEW, at + NEW);
    }
    arb_sub(at + STEP, at + NEW, at + OLD, s->prec);
}

static void approach(const search *s, slong goal)
{
    arb_ptr at = s->at;
    arb_set(at + NEW, at + HIGH);
    advance(s, true);
    for (slong round = 1; round < s->prec; round++) {
        /* Each step gains at most as many bits again as it has. */
        slong known = FLINT_MAX(0, -arf_abs_bound_lt_2exp_si(arb_midref(at + STEP)));
        if (known > goal)
            return;
        s->f(at + NEW_VALUE, at + NEW, s->data, FLINT_MIN(s->prec, 32 + 5 * known));
        if (arb_contains_zero(at + NEW_VALUE))
            s->f(at + NEW_VALUE, at + NEW, s->data, s->prec);
        if (arb_contains_zero(at + NEW_VALUE))
            return;
        arb_set(arb_is_negative(at + NEW_VALUE) ? at + LOW : at + HIGH, at + NEW);
        advance(s, known < 2 && round % 2);
    }
}

static bool changes_sign_within(const search *s, slong bits)
{
    arb_ptr at = s->at;
    arb_one(at + STEP);
    arb_mul_2exp_si(at + STEP, at + STEP, -bits);
    arb_sub(at + LOW, at + NEW, at + STEP, ARF_PREC_EXACT);
    arb_add(at + HIGH, at + NEW, at + STEP, ARF_PREC_EXACT);
    return has_sign(s, at + LOW, -1, s->prec) && has_sign(s, at + HIGH, 1, s->prec);
}

void qn_enclose_root(arb_t root, qn_real_function f, const void *data, slong prec)
{
    search s = {f, data, prec + 24, _arb_vec_init(BALLS)};
    arb_indeterminate(root);
    if (widen(&s, s.at + LOW, -1) && widen(&s, s.at + HIGH, 1)) {
        approach(&s, prec);
        /* Where f is flat, its sign shows only further out. */
        if (changes_sign_within(&s, prec) || changes_sign_within(&s, prec / 2))
            arb_union(root, s.at + LOW, s.at + HIGH, s.prec);
    }
    _arb_vec_clear(s.at, BALLS);
}
