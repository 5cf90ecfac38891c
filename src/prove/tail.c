/* What a term does near one end of a range. One method serves for infinity, for a removable
   singularity and for a point of equality: the leading summand of an expansion outweighs the rest
   from some X0 on. */

#include "prove/constant.h"
#include "prove/expansion.h"

#define MIN_START_BITS 4
#define MAX_START_BITS (1L << 17)
#define MAX_RESTARTS 8

typedef struct {
    frame frame;
    const approach *end;
    GHashTable *known;
} expander;

static const expansion *expand(expander *e, term t);

static const expansion *expand_variable(frame *f, const approach *end)
{
    summand parts[2] = {{qn_term_si(f->store, end->direction), f->one}, {end->point, f->one}};
    parts[0].monomial.power[0] = qn_term_si(f->store, end->point ? -1 : 1);
    return qn_expansion_of(f, parts, end->point ? 2 : 1, false);
}

/* All at once, so that nothing is truncated before it has had the chance to cancel. */
static const expansion *expand_sum(expander *e, term t)
{
    frame *f = &e->frame;
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(summand));
    g_array_append_val(all, ((summand){qn_term_number(f->store, t->value), f->one}));
    for (size_t i = 0; i < t->length; i++) {
        const expansion *part = qn_expansion_scale(f, expand(e, t->parts[i].term),
                                                   qn_term_number(f->store, t->parts[i].weight));
        if (!part)
            return NULL;
        g_array_append_vals(all, part->summands, (guint)part->length);
    }
    return qn_expansion_of(f, (summand *)all->data, all->len, true);
}

static const expansion *expand_afresh(expander *e, term t)
{
    frame *f = &e->frame;
    if (!term_uses(t, e->end->slot) || t->kind == TERM_SUM)
        return qn_expansion_constant(f, t);
    if (t->kind == TERM_VARIABLE)
        return expand_variable(f, e->end);
    if (t->kind == TERM_ADD)
        return expand_sum(e, t);
    if (t->kind == TERM_MUL) {
        const expansion *product = qn_expansion_constant(f, qn_term_si(f->store, 1));
        for (size_t i = 0; i < t->length && product; i++)
            product = qn_expansion_mul(
                f, product, qn_expansion_power(f, expand(e, t->parts[i].term), t->parts[i].weight));
        return product;
    }
    if (t->kind == TERM_POW) {
        const expansion *base = expand(e, term_operand(t, 0));
        if (qn_expansion_signs(f, base) != SIGN_POSITIVE)
            return NULL;
        return qn_expansion_exp(
            f, qn_expansion_mul(f, expand(e, term_operand(t, 1)), qn_expansion_log(f, base)));
    }
    return t->kind >= TERM_EXP ? qn_expansion_apply(f, t, expand(e, term_operand(t, 0))) : NULL;
}

static const expansion *expand(expander *e, term t)
{
    gpointer result;
    if (!g_hash_table_lookup_extended(e->known, t, NULL, &result)) {
        result = (gpointer)expand_afresh(e, t);
        g_hash_table_insert(e->known, (gpointer)t, result);
    }
    return result;
}

/* The result lives until the frame of `e` is cleared. */
static const expansion *expand_from(expander *e, term t, const approach *end, slong start_bits,
                                    size_t order)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    e->end = end;
    e->known = known;
    qn_frame_init(&e->frame, t->store, start_bits, order);
    return expand(e, t);
}

/* An expansion stays valid as X0 grows, and its later summands lose weight. */
static int settle_signs(frame *f, const expansion *a)
{
    int signs = qn_expansion_signs(f, a);
    if (!a || a->length == 0 || (qn_evident_signs(a->summands[0].coefficient) & SIGN_ZERO))
        return signs;
    while ((signs & SIGN_ZERO) && f->start_bits < MAX_START_BITS && !f->unordered) {
        f->start_bits += 1 + f->start_bits / 2;
        signs = qn_expansion_signs(f, a);
    }
    return signs;
}

int qn_tail_signs(term t, const approach *end, slong *start_bits, size_t max_order)
{
    slong bits = MAX(*start_bits, MIN_START_BITS);
    int best = SIGN_ANY, restarts = 0;
    for (size_t order = 3; order <= max_order && (best & SIGN_ZERO) && best != SIGN_ZERO;) {
        expander e;
        const expansion *a = expand_from(&e, t, end, bits, order);
        bool too_near = e.frame.too_near;
        int signs = settle_signs(&e.frame, a);
        if (signs != SIGN_ANY) {
            best = signs;
            *start_bits = e.frame.start_bits;
        }
        qn_frame_clear(&e.frame);
        if (too_near && restarts++ < MAX_RESTARTS) {
            bits *= 2;
        } else {
            bits += order >= 12 ? 2 : 0;
            order *= 2;
        }
    }
    return best;
}

/* t(k) = r(k) k^(-s), and the sum of k^(-s) is Hurwitz's zeta function. */
void qn_tail_sum(interval *out, term t, int slot, slong start_bits)
{
    expander e;
    const expansion *a = expand_from(&e, t, &(approach){slot, NULL, 1}, start_bits, 4);
    qn_interval_set_whole(out);
    if (a) {
        monomial unit = e.frame.one;
        unit.power[0] = qn_term_si(t->store, -2);
        const monomial *leading = a->length ? &a->summands[0].monomial : &unit;
        if (!leading->exponent && leading->power[0]->kind == TERM_NUMBER &&
            fmpq_cmp_si(leading->power[0]->value, -1) < 0) {
            bool has_log = leading->power[1] != unit.power[1];
            unit.power[0] = has_log ? qn_term_scale_si(qn_term_add_si(leading->power[0], -1), 1, 2)
                                    : leading->power[0];
        }
        qn_summands_range(out, &e.frame, a->summands, a->length, &unit);

        arb_t zeta, start;
        interval weight;
        arb_init(zeta);
        arb_init(start);
        qn_interval_init(&weight);
        arb_set_fmpq(zeta, qn_term_neg(unit.power[0])->value, TERM_PREC);
        arb_set_si(start, 1L << start_bits);
        arb_hurwitz_zeta(zeta, zeta, start, TERM_PREC);
        qn_interval_set_arb(&weight, zeta, TERM_PREC);
        qn_interval_mul(out, out, &weight, TERM_PREC);
        arb_clear(zeta);
        arb_clear(start);
        qn_interval_clear(&weight);
    }
    qn_frame_clear(&e.frame);
}
