/* Interval evaluation. */

#include "prove/tape.h"

tape *qn_tape_new(const term *roots, size_t count)
{
    g_autoptr(GPtrArray) order = qn_term_subterms(roots, count);
    g_autoptr(GHashTable) step_of = g_hash_table_new(NULL, NULL);
    tape *t = g_new(tape, 1);
    t->length = order->len;
    t->steps = g_new0(tape_step, t->length);
    for (size_t i = 0; i < t->length; i++) {
        tape_step *step = &t->steps[i];
        step->term = order->pdata[i];
        step->parts = g_new(tape_step *, step->term->length);
        for (size_t j = 0; j < step->term->length; j++)
            step->parts[j] = g_hash_table_lookup(step_of, term_operand(step->term, j));
        qn_interval_init(&step->value);
        arb_poly_init(step->series);
        g_hash_table_insert(step_of, order->pdata[i], step);
    }
    t->roots = g_new(tape_step *, count);
    for (size_t i = 0; i < count; i++)
        t->roots[i] = g_hash_table_lookup(step_of, roots[i]);
    return t;
}

void qn_tape_free(tape *t)
{
    for (size_t i = 0; i < t->length; i++) {
        g_free(t->steps[i].parts);
        qn_interval_clear(&t->steps[i].value);
        arb_poly_clear(t->steps[i].series);
    }
    g_free(t->steps);
    g_free(t->roots);
    g_free(t);
}

/* The value of part i: on the tape if there is one, otherwise its stored range. */
static const interval *part_value(term t, tape_step *const *parts, size_t i)
{
    return parts ? &parts[i]->value : &term_operand(t, i)->range;
}

static void enclose_weighted(interval *out, term t, tape_step *const *parts, slong prec)
{
    interval piece;
    qn_interval_init(&piece);
    if (t->kind == TERM_ADD)
        qn_interval_set_fmpq(out, t->value, prec);
    else
        qn_interval_set_si(out, 1, 1);
    for (size_t i = 0; i < t->length; i++) {
        if (t->kind == TERM_ADD) {
            qn_interval_set_fmpq(&piece, t->parts[i].weight, prec);
            qn_interval_mul(&piece, &piece, part_value(t, parts, i), prec);
            qn_interval_add(out, out, &piece, prec);
        } else {
            qn_interval_pow(&piece, part_value(t, parts, i), t->parts[i].weight, prec);
            qn_interval_mul(out, out, &piece, prec);
        }
    }
    qn_interval_clear(&piece);
}

/* |x^y| = exp(y log|x|), which takes in 0^0 = 1 since the product of the intervals holds 0. */
static void enclose_pow(interval *out, const interval *x, const interval *y, slong prec)
{
    interval mirrored;
    qn_interval_init(&mirrored);
    qn_interval_abs(out, x, prec);
    qn_interval_log(out, out, prec);
    qn_interval_mul(out, out, y, prec);
    qn_interval_exp(out, out, prec);
    qn_interval_neg(&mirrored, out);
    if (arf_sgn(x->lo) < 0)
        qn_interval_hull(out, out, &mirrored);
    qn_interval_clear(&mirrored);
}

/* The constants that Arb knows, and the derivatives of 1/gamma. */
static void enclose_by_ball(interval *out, term t, tape_step *const *parts, slong prec)
{
    arb_t ball;
    arb_poly_t series;
    arb_init(ball);
    arb_poly_init(series);
    if (t->kind == TERM_PI) {
        arb_const_pi(ball, prec);
    } else if (t->kind == TERM_ALGEBRAIC) {
        qqbar_get_arb(ball, t->root, prec);
    } else {
        qn_interval_get_arb(ball, part_value(t, parts, 0), prec);
        arb_poly_set_coeff_arb(series, 0, ball);
        qn_series_apply(series, t, series, 1, prec);
        arb_poly_get_coeff_arb(ball, series, 0);
    }
    qn_interval_set_arb(out, ball, prec);
    arb_clear(ball);
    arb_poly_clear(series);
}

static void enclose_domain(interval *out, const domain *x)
{
    qn_interval_set_whole(out);
    if (x->end[0])
        arf_set(out->lo, x->end[0]->range.lo);
    if (x->end[1])
        arf_set(out->hi, x->end[1]->range.hi);
}

static void enclose(interval *out, term t, tape_step *const *parts, slong prec)
{
    static void (*const functions[])(interval *, const interval *, slong) = {
        [TERM_EXP] = qn_interval_exp,       [TERM_LOG] = qn_interval_log,
        [TERM_SIN] = qn_interval_sin,       [TERM_COS] = qn_interval_cos,
        [TERM_ATAN] = qn_interval_atan,     [TERM_ERFC] = qn_interval_erfc,
        [TERM_RGAMMA] = qn_interval_rgamma, [TERM_ABS] = qn_interval_abs,
        [TERM_FLOOR] = qn_interval_floor,
    };
    if (t->kind == TERM_INVALID)
        qn_interval_set_whole(out);
    else if (t->kind == TERM_NUMBER)
        qn_interval_set_fmpq(out, t->value, prec);
    else if (t->kind == TERM_VARIABLE)
        enclose_domain(out, &t->domain);
    else if (t->kind == TERM_BOUNDED)
        qn_interval_set(out, &t->range);
    else if (t->kind == TERM_ADD || t->kind == TERM_MUL)
        enclose_weighted(out, t, parts, prec);
    else if (t->kind == TERM_POW)
        enclose_pow(out, part_value(t, parts, 0), part_value(t, parts, 1), prec);
    else if (t->kind == TERM_SUM || t->kind == TERM_SERIES)
        qn_sum_enclose(out, t, part_value(t, parts, 1),
                       t->kind == TERM_SUM ? part_value(t, parts, 2) : NULL, parts ? prec : 0);
    else if (t->length == 0 || !fmpq_is_zero(t->value))
        enclose_by_ball(out, t, parts, prec);
    else
        functions[t->kind](out, part_value(t, parts, 0), prec);
}

void qn_enclose_from_parts(interval *out, term t)
{
    enclose(out, t, NULL, TERM_PREC);
}

void qn_tape_step_enclose(tape_step *step, slong prec)
{
    if (!step->term->slots && step->prec >= prec)
        return;
    if (step->term->length && step->term->kind > TERM_MUL && prec > 1000 &&
        qn_store_is_spent(step->term->store)) {
        qn_interval_set_whole(&step->value);
        return;
    }
    enclose(&step->value, step->term, step->parts, prec);
    step->prec = prec;
}

void qn_tape_run(tape *t, size_t last, const interval *box, guint32 slots, slong prec)
{
    const tape_step *end = t->roots[0];
    for (size_t i = 1; i <= last; i++)
        end = MAX(end, t->roots[i]);
    for (tape_step *step = t->steps; step <= end; step++) {
        if (step->term->kind == TERM_VARIABLE && (step->term->slots & slots))
            qn_interval_set(&step->value, &box[step->term->slot]);
        else
            qn_tape_step_enclose(step, prec);
    }
}

const interval *qn_tape_value(const tape *t, size_t root)
{
    return &t->roots[root]->value;
}

static bool step_is_smooth(const tape_step *step)
{
    term t = step->term;
    switch (t->kind) {
    case TERM_MUL:
        for (size_t i = 0; i < t->length; i++) {
            int sign = qn_interval_sign(&step->parts[i]->value);
            const fmpq *exponent = t->parts[i].weight;
            if (qn_is_whole(exponent) ? fmpq_sgn(exponent) < 0 && sign == 0 : sign <= 0)
                return false;
        }
        return true;
    case TERM_LOG:
    case TERM_POW:
        return qn_interval_sign(&step->parts[0]->value) > 0;
    case TERM_ABS:
        return qn_interval_sign(&step->parts[0]->value) != 0;
    case TERM_FLOOR:
    case TERM_SUM:
    case TERM_SERIES:
        return !t->slots;
    default:
        return t->kind != TERM_INVALID;
    }
}

bool qn_tape_is_smooth(const tape *t)
{
    for (const tape_step *step = t->steps; step <= t->roots[0]; step++)
        if (!step_is_smooth(step))
            return false;
    return true;
}

void qn_term_enclose(interval *out, term t, slong prec)
{
    g_autoptr(tape) program = qn_tape_new(&t, 1);
    qn_tape_run(program, 0, NULL, 0, prec);
    qn_interval_set(out, qn_tape_value(program, 0));
}
