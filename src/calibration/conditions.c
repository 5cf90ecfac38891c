/* The conclusions of Lemma 7.7 and Corollary 7.8, as polynomial inequalities. */
#include "calibration/internal.h"

/* sqrt(n)^root_n_power |quantity - centre| is at most, or at least, bound_top / bound_bottom. */
typedef struct {
    const char *text;
    qn_cal_quantity quantity;
    int centre;
    int root_n_power;
    bool at_least;
    ulong bound_top, bound_bottom;
} condition_rule;

static const condition_rule rules[QN_COND_COUNT] = {
    [QN_COND_M11] = {"|m11 - 1| <= 1/6", QN_CAL_M11, 1, 0, false, 1, 6},
    [QN_COND_M12] = {"|m12|/sqrt(n) <= 1/6", QN_CAL_M12, 0, -1, false, 1, 6},
    [QN_COND_M21] = {"|m21|*sqrt(n) <= 1/6", QN_CAL_M21, 0, 1, false, 1, 6},
    [QN_COND_M22] = {"|m22 - 1| <= 1/6", QN_CAL_M22, 1, 0, false, 1, 6},
    [QN_COND_DET] = {"|det| >= 2/3", QN_CAL_DET, 0, 0, true, 2, 3},
    [QN_COND_C1] = {"|c1| <= 2", QN_CAL_C1, 0, 0, false, 2, 1},
    [QN_COND_C2] = {"|c2|*sqrt(n) <= 2", QN_CAL_C2, 0, 1, false, 2, 1},
};

const char *qn_cal_condition_text(qn_cal_condition condition)
{
    return rules[condition].text;
}

static void set_weights(qn_cal_inequality *inequality, const qn_cal_formulas *formulas,
                        const condition_rule *rule)
{
    const fmpq_mpoly_ctx_struct *ring = formulas->ring;
    fmpq_mpoly_one(inequality->small_weight, ring);
    fmpq_mpoly_one(inequality->large_weight, ring);
    if (rule->root_n_power != 0)
        fmpq_mpoly_gen(rule->root_n_power > 0 ? inequality->small_weight : inequality->large_weight,
                       QN_CAL_VAR_N, ring);
    if (qn_cal_quantity_has_root(rule->quantity)) {
        fmpq_mpoly_mul(inequality->small_weight, inequality->small_weight,
                       formulas->radicand_numerator, ring);
        fmpq_mpoly_mul(inequality->large_weight, inequality->large_weight,
                       formulas->radicand_denominator, ring);
    }
}

void qn_cal_inequality_init(qn_cal_inequality *inequality, const qn_cal_formulas *formulas,
                            qn_cal_condition condition)
{
    const fmpq_mpoly_ctx_struct *ring = formulas->ring;
    const condition_rule *rule = &rules[condition];
    const fmpq_mpoly_struct *denominator = formulas->denominator[rule->quantity];
    fmpq_mpoly_init(inequality->small_weight, ring);
    fmpq_mpoly_init(inequality->small, ring);
    fmpq_mpoly_init(inequality->large_weight, ring);
    fmpq_mpoly_init(inequality->large, ring);

    set_weights(inequality, formulas, rule);
    fmpq_mpoly_scalar_mul_si(inequality->small, denominator, rule->centre, ring);
    fmpq_mpoly_sub(inequality->small, formulas->numerator[rule->quantity], inequality->small, ring);
    fmpq_mpoly_scalar_mul_ui(inequality->small, inequality->small, rule->bound_bottom, ring);
    fmpq_mpoly_scalar_mul_ui(inequality->large, denominator, rule->bound_top, ring);
    if (rule->at_least) {
        fmpq_mpoly_swap(inequality->small_weight, inequality->large_weight, ring);
        fmpq_mpoly_swap(inequality->small, inequality->large, ring);
    }
}

void qn_cal_inequality_clear(qn_cal_inequality *inequality, const qn_cal_formulas *formulas)
{
    fmpq_mpoly_clear(inequality->small_weight, formulas->ring);
    fmpq_mpoly_clear(inequality->small, formulas->ring);
    fmpq_mpoly_clear(inequality->large_weight, formulas->ring);
    fmpq_mpoly_clear(inequality->large, formulas->ring);
}

/* |f(re + i im)|^2: with g(x) = f(re + x), the remainder of g(im x) modulo x^2 + 1 holds the real
   and the imaginary part. */
static void squared_modulus(fmpq_t value, const fmpq_poly_t f, const fmpq_t re, const fmpq_t im)
{
    if (im == NULL) {
        fmpq_poly_evaluate_fmpq(value, f, re);
        fmpq_mul(value, value, value);
        return;
    }
    fmpq_t part;
    fmpq_poly_t line;
    fmpq_poly_t modulus;
    fmpq_init(part);
    fmpq_poly_init(line);
    fmpq_poly_init(modulus);
    fmpq_poly_set_coeff_fmpq(line, 0, re);
    fmpq_poly_set_coeff_fmpq(line, 1, im);
    fmpq_poly_set_coeff_ui(modulus, 0, 1);
    fmpq_poly_set_coeff_ui(modulus, 2, 1);
    fmpq_poly_compose(line, f, line);
    fmpq_poly_rem(line, line, modulus);
    fmpq_zero(value);
    for (slong i = 0; i < 2; i++) {
        fmpq_poly_get_coeff_fmpq(part, line, i);
        fmpq_addmul(value, part, part);
    }
    fmpq_poly_clear(modulus);
    fmpq_poly_clear(line);
    fmpq_clear(part);
}

/* weight(n) |f(n, beta)|^2 */
static void side_value(fmpq_t value, const fmpq_mpoly_t weight, const fmpq_mpoly_t f,
                       const qn_cal_formulas *formulas, const fmpz_t n, const fmpq_t re,
                       const fmpq_t im)
{
    fmpq_poly_t in_beta;
    fmpq_poly_init(in_beta);
    qn_cal_at_n(in_beta, f, formulas, n);
    squared_modulus(value, in_beta, re, im);
    qn_cal_at_n(in_beta, weight, formulas, n);
    fmpq_poly_scalar_mul_fmpq(in_beta, in_beta, value);
    fmpq_poly_get_coeff_fmpq(value, in_beta, 0);
    fmpq_poly_clear(in_beta);
}

bool qn_cal_condition_holds(const qn_cal_formulas *formulas, qn_cal_condition condition,
                            const fmpz_t n, const fmpq_t re, const fmpq_t im)
{
    qn_cal_inequality inequality;
    fmpq_t small;
    fmpq_t large;
    qn_cal_inequality_init(&inequality, formulas, condition);
    fmpq_init(small);
    fmpq_init(large);
    side_value(small, inequality.small_weight, inequality.small, formulas, n, re, im);
    side_value(large, inequality.large_weight, inequality.large, formulas, n, re, im);
    const bool holds = !fmpq_is_zero(large) && fmpq_cmp(small, large) <= 0;
    fmpq_clear(small);
    fmpq_clear(large);
    qn_cal_inequality_clear(&inequality, formulas);
    return holds;
}
