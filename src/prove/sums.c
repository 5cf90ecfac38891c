/* Sums whose limits are not both numbers, and series. A sum is empty, and 0, if its upper limit is
   below its lower. */

#include "prove/canonical.h"
#include "prove/constant.h"
#include "prove/evaluate.h"
#include "prove/expansion.h"

#define MAX_UNROLLED 20000
#define MAX_CLOSED_DEGREE 40
/* A series is added up to this power of two, and bounded from there. */
#define DIRECT_BITS 10

static term unroll(term index, term first, slong count, term body)
{
    collector sum;
    qn_sum_start(&sum, body->store);
    for (slong i = 0; i < count; i++) {
        bool spent = qn_store_is_spent(body->store);
        qn_sum_add(&sum,
                   spent ? qn_term_invalid(body->store)
                         : qn_term_substitute(body, index->slot, qn_term_add_si(first, i)),
                   NULL);
        if (spent)
            break;
    }
    return qn_sum_finish(&sum);
}

/* Newton's formula: the sum of p(first + i) over i < count is that of D^j p(first) C(count, j+1),
   where D is the forward difference. */
static term sum_polynomial(term index, term first, term count, term body, slong degree)
{
    term differences[MAX_CLOSED_DEGREE + 1];
    for (slong i = 0; i <= degree; i++)
        differences[i] = qn_term_substitute(body, index->slot, qn_term_add_si(first, i));
    term sum = qn_term_si(body->store, 0), binomial = count;
    for (slong j = 0; j <= degree; j++) {
        sum = qn_term_add(sum, qn_term_mul(differences[0], binomial));
        binomial =
            qn_term_scale_si(qn_term_mul(binomial, qn_term_add_si(count, -j - 1)), 1, (ulong)j + 2);
        for (slong i = 0; i < degree - j; i++)
            differences[i] = qn_term_sub(differences[i + 1], differences[i]);
    }
    return sum;
}

static bool is_below_one(term t)
{
    return qn_evident_signs(qn_term_add_si(t, -1)) == SIGN_NEGATIVE ||
           (t->kind == TERM_EXP && qn_evident_signs(term_operand(t, 0)) == SIGN_NEGATIVE);
}

/* If body(k + 1) = r body(k) with |r| < 1, the series is body(first) / (1 - r). */
static term sum_series(term index, term first, term body)
{
    term next = qn_term_substitute(body, index->slot, qn_term_add_si(index, 1));
    term ratio = qn_term_canonical(qn_term_div(next, body));
    if (!term_uses(ratio, index->slot) && qn_term_is_total(ratio, NULL, NULL) &&
        is_below_one(qn_term_abs(ratio)) &&
        qn_evident_signs(qn_term_sub(next, qn_term_mul(ratio, body))) == SIGN_ZERO)
        return qn_term_div(qn_term_substitute(body, index->slot, first),
                           qn_term_add_si(qn_term_neg(ratio), 1));
    return qn_term_of_operands(TERM_SERIES, (term[]){index, first, body}, 3);
}

/* An empty sum is 0 even where its body is undefined, but the closed form is not: that of the sum
   of 1/n over k from 1 to n is n/n, which becomes 1. */
static bool closed_form_applies(term count, term body)
{
    return term_is(count, SIGN_POSITIVE) ||
           (term_is(count, SIGN_NONNEGATIVE) && qn_term_is_total(body, NULL, NULL));
}

term qn_term_sum(term index, term first, term last, term body)
{
    if (!last)
        return sum_series(index, first, body);
    term count = qn_term_add_si(qn_term_sub(last, first), 1);
    if (term_is(count, SIGN_NONPOSITIVE))
        return qn_term_si(body->store, 0);
    slong degree = qn_term_degree(body, index->slot);
    slong few = term_count(count, MAX_UNROLLED);
    if (degree >= 0 && degree <= MAX_CLOSED_DEGREE && closed_form_applies(count, body))
        return sum_polynomial(index, first, count, body, degree);
    if (few >= 0)
        return unroll(index, first, few, body);
    return qn_term_of_operands(TERM_SUM, (term[]){index, first, last, body}, 4);
}

/* The number of terms times the range of one. */
static void enclose_roughly(interval *out, term body, const interval *first, const interval *last)
{
    interval one;
    qn_interval_init(&one);
    qn_interval_set_si(&one, 1, 1);
    qn_interval_set_whole(out);
    if (last) {
        qn_interval_neg(out, first);
        qn_interval_add(out, out, last, TERM_PREC);
        qn_interval_add(out, out, &one, TERM_PREC);
    }
    arf_zero(one.lo);
    arf_max(out->lo, out->lo, one.lo);
    arf_max(out->hi, out->hi, one.lo);
    qn_interval_mul(out, out, &body->range, TERM_PREC);
    qn_interval_clear(&one);
}

/* The hull of the partial sums from `first` to each limit in `last`; to infinity if NULL. */
static void enclose_by_terms(interval *out, term index, term body, slong first,
                             const interval *last, slong prec)
{
    interval box[SLOT_COUNT], partial, tail;
    qn_interval_init(&box[index->slot]);
    qn_interval_init(&partial);
    qn_interval_init(&tail);
    g_autoptr(tape) program = qn_tape_new(&body, 1);
    bool started = false;
    slong k = first;
    for (; k < 1L << DIRECT_BITS && (!last || arf_cmp_si(last->hi, k) >= 0); k++) {
        if (last && arf_cmp_si(last->lo, k) < 0) {
            qn_interval_hull(out, started ? out : &partial, &partial);
            started = true;
        }
        qn_interval_set_si(&box[index->slot], k, k);
        qn_tape_run(program, 0, box, index->slots, prec);
        qn_interval_add(&partial, &partial, qn_tape_value(program, 0), prec);
    }
    if (!last || arf_cmp_si(last->hi, k) >= 0)
        qn_tail_sum(&tail, body, index->slot, DIRECT_BITS);
    if (last) {
        qn_interval_set_si(&box[index->slot], 0, 0);
        qn_interval_hull(&tail, &tail, &box[index->slot]);
    }
    qn_interval_add(&partial, &partial, &tail, prec);
    qn_interval_hull(out, started ? out : &partial, &partial);
    qn_interval_clear(&box[index->slot]);
    qn_interval_clear(&partial);
    qn_interval_clear(&tail);
}

/* prec is 0 for the quick bound that each new term gets. */
void qn_sum_enclose(interval *out, term sum, const interval *first, const interval *last,
                    slong prec)
{
    term index = term_operand(sum, 0), body = term_operand(sum, sum->length - 1);
    enclose_roughly(out, body, first, last);
    if ((last && prec == 0) || (body->slots & ~index->slots) || term_has(body, TERM_SUM) ||
        !arf_equal(first->lo, first->hi) || arf_cmpabs_2exp_si(first->lo, DIRECT_BITS) > 0)
        return;
    interval better;
    qn_interval_init(&better);
    enclose_by_terms(&better, index, body, arf_get_si(first->lo, ARF_RND_FLOOR), last,
                     MAX(prec, TERM_PREC));
    qn_interval_intersect(out, out, &better);
    qn_interval_clear(&better);
}
