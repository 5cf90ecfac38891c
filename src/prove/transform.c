/* Methods that turn a goal into an easier one of the same meaning. */

#include "prove/canonical.h"
#include "prove/goal.h"

#define MAX_RENAMED_SIZE 200

/* SIGN_POSITIVE or SIGN_NEGATIVE if f is proved to have that sign, or zero if `weak`; otherwise 0.
 */
static int find_sign(prover *p, const goal *g, term f, bool weak)
{
    int zero = weak ? SIGN_ZERO : 0;
    if (term_is(f, SIGN_NEGATIVE | zero) || !qn_prove_signs(p, g, f, SIGN_POSITIVE | zero))
        return qn_prove_signs(p, g, f, SIGN_NEGATIVE | zero) ? SIGN_NEGATIVE : 0;
    return SIGN_POSITIVE;
}

static gint smallest_first(gconstpointer first, gconstpointer second)
{
    term a = ((const factor *)first)->base, b = ((const factor *)second)->base;
    gint64 difference =
        ((gint64)a->depth - b->depth) * 1000000 + (gint64)a->length - (gint64)b->length;
    return (difference > 0) - (difference < 0);
}

/* f is not zero if no factor of its numerator is. */
static outcome each_nonzero(prover *p, const goal *g, const GArray *factors)
{
    outcome result = HOLDS;
    for (guint i = 0; i < factors->len && result != FAILS; i++) {
        goal part = *g;
        part.any[0].f = g_array_index(factors, factor, i).base;
        part.depth++;
        if (g_array_index(factors, factor, i).exponent > 0)
            result = both(result, qn_goal_decide(p, &part));
    }
    return result;
}

/* Divides out the factors whose sign can be proved. A denominator is not zero where f is defined,
   so a weak sign will do for it. The largest factor is left for the goal itself. */
static term strip_factors(prover *p, const goal *g, term content, const GArray *factors)
{
    int signs = g->any[0].signs;
    term rest = qn_term_si(p->store, fmpq_sgn(content->value));
    for (guint i = 0; i < factors->len; i++) {
        const factor *f = &g_array_index(factors, factor, i);
        bool weak = f->exponent < 0 || (signs & SIGN_ZERO), last = i + 1 == factors->len;
        int sign = 0;
        if (weak && (f->exponent % 2 == 0 || (signs == SIGN_ZERO && f->exponent < 0)))
            sign = SIGN_POSITIVE;
        else if (!last || rest->slots || f->exponent < 0)
            sign = find_sign(p, g, f->base, weak);
        if (!sign)
            rest = qn_term_mul(
                rest, qn_term_power_si(f->base, f->exponent < 0 ? -1 : 2 - f->exponent % 2, 1));
        else if (sign == SIGN_NEGATIVE && f->exponent % 2)
            rest = qn_term_neg(rest);
    }
    return rest;
}

outcome qn_by_factors(prover *p, const goal *g, const variables *x)
{
    (void)x;
    term f = g->any[0].f, content;
    p->used |= BIT(USED_ALGEBRA);
    if (term_is(qn_term_canonical(f), g->any[0].signs))
        return HOLDS;
    g_autoptr(GArray) factors = qn_term_factors(&content, f);
    if (!factors || content->kind != TERM_NUMBER)
        return OPEN;
    g_array_sort(factors, smallest_first);
    const factor only = factors->len == 1 ? g_array_index(factors, factor, 0) : (factor){f, 0};
    if (only.exponent == 1 && only.base->slots == f->slots && only.base->kinds == f->kinds)
        return OPEN;
    if (g->any[0].signs == SIGN_NONZERO && factors->len)
        return each_nonzero(p, g, factors);

    goal easier = *g;
    easier.any[0].f = strip_factors(p, g, content, factors);
    easier.depth += easier.any[0].f->kind != TERM_ADD || only.exponent == 1;
    /* A factor that was taken out may be zero, so only a confirmed point counts against g. */
    return easier.any[0].f == f ? OPEN : if_proved(qn_goal_decide(p, &easier));
}

static bool is_exponential(term t)
{
    for (size_t i = 0; t->kind == TERM_MUL && i < t->length; i++)
        if (is_exponential(t->parts[i].term))
            return true;
    return t->slots && (t->kind == TERM_EXP || t->kind == TERM_RGAMMA);
}

/* a - b has the sign of log a - log b, in which powers and products come apart. */
outcome qn_by_logarithms(prover *p, const goal *g, const variables *x)
{
    (void)x;
    term f = g->any[0].f;
    const term_part *deepest = NULL;
    for (size_t i = 0; f->kind == TERM_ADD && i < f->length; i++)
        if (is_exponential(f->parts[i].term) &&
            (!deepest || f->parts[i].term->depth > deepest->term->depth))
            deepest = &f->parts[i];
    if (!deepest)
        return OPEN;
    term a = qn_term_scale(deepest->term, deepest->weight), b = qn_term_sub(a, f);
    int sign = find_sign(p, g, a, false);
    if (!sign || find_sign(p, g, b, false) != sign)
        return OPEN;
    goal easier = *g;
    easier.depth++;
    easier.any[0].f = sign == SIGN_POSITIVE
                          ? qn_term_sub(qn_term_log(a), qn_term_log(b))
                          : qn_term_sub(qn_term_log(qn_term_neg(b)), qn_term_log(qn_term_neg(a)));
    p->used |= BIT(USED_ALGEBRA);
    return qn_goal_decide(p, &easier);
}

static bool same_ends(const domain *x, term lower)
{
    return !x->integer && x->end[0] == lower && !x->end[1];
}

/* Whether the slot is found only in factors that have no other variable. */
static bool comes_out(term f, int slot)
{
    term content;
    g_autoptr(GArray) factors = qn_term_factors(&content, f);
    for (guint i = 0; factors && i < factors->len; i++) {
        term base = g_array_index(factors, factor, i).base;
        if (term_uses(base, slot) && base->slots != BIT(slot))
            return false;
    }
    return factors;
}

/* A homogeneous goal loses a variable: y = x u on (0, oo), or y = x + u on the whole line. Each
   maps the domain of y onto itself. */
outcome qn_by_scaling(prover *p, const goal *g, const variables *x)
{
    for (size_t i = 0; i < x->count; i++) {
        term pivot = x->at[i], zero = qn_term_si(p->store, 0);
        bool scales = term_is(pivot, SIGN_POSITIVE);
        goal moved = *g;
        size_t count = 0;
        for (size_t j = 0; j < x->count; j++) {
            term y = x->at[j];
            if (j != i && same_ends(&y->domain, scales ? zero : NULL)) {
                moved = qn_goal_substitute(&moved, y,
                                           scales ? qn_term_mul(pivot, y) : qn_term_add(pivot, y));
                count++;
            }
        }
        moved.depth++;
        if (count && comes_out(moved.any[0].f, pivot->slot)) {
            variables left = qn_goal_variables(&moved);
            return qn_by_factors(p, &moved, &left);
        }
    }
    return OPEN;
}

/* x = 1/s brings [a, oo) to (0, 1/a], where boxes can work once the denominators are cleared. */
outcome qn_by_reciprocal(prover *p, const goal *g, const variables *x)
{
    goal moved = *g;
    bool changed = false;
    for (size_t i = 0; i < x->count; i++) {
        const domain *range = &x->at[i]->domain;
        if (range->end[1] || !range->end[0] || !term_is(range->end[0], SIGN_POSITIVE))
            continue;
        domain near = {{qn_term_si(p->store, 0), qn_term_power_si(range->end[0], -1, 1)},
                       {true, range->open[0]},
                       false};
        term s = qn_term_variable(p->store, x->at[i]->slot, &near);
        moved = qn_goal_substitute(&moved, x->at[i], qn_term_power_si(s, -1, 1));
        changed = true;
    }
    moved.total = false;
    return changed && term_is_algebraic(g->any[0].f) ? if_proved(qn_goal_decide(p, &moved)) : OPEN;
}

/* Looks for a witness in the first period of the domain, which is unbounded. */
static outcome refute_on_period(prover *p, const goal *g, term variable, term period)
{
    domain range = variable->domain;
    int side = range.end[1] ? 0 : 1;
    if (!range.end[1 - side])
        range.end[1 - side] = qn_term_si(p->store, 0);
    range.end[side] = (side ? qn_term_add : qn_term_sub)(range.end[1 - side], period);
    range.open[side] = false;
    goal first = qn_goal_restrict(g, variable, &range);
    return qn_goal_decide(p, &first) == FAILS ? FAILS : OPEN;
}

/* If f(x + T) = f(x) as terms, one period stands for the whole line. */
outcome qn_by_period(prover *p, const goal *g, const variables *x)
{
    static const slong multiples_of_pi[] = {2, 4, 24};
    term f = g->any[0].f;
    for (size_t i = 0; i < x->count && (term_has(f, TERM_SIN) || term_has(f, TERM_COS)); i++) {
        const domain *range = &x->at[i]->domain;
        if ((range->end[0] && range->end[1]) || range->integer)
            continue;
        term line = qn_term_variable(p->store, x->at[i]->slot, &(domain){0});
        term whole = qn_term_substitute(f, line->slot, line);
        for (size_t k = 0; k <= G_N_ELEMENTS(multiples_of_pi); k++) {
            term period = k < G_N_ELEMENTS(multiples_of_pi)
                              ? qn_term_scale_si(qn_term_pi(p->store), multiples_of_pi[k], 1)
                              : qn_term_si(p->store, 2);
            if (qn_term_substitute(whole, line->slot, qn_term_add(line, period)) != whole)
                continue;
            goal one = qn_goal_lemma(g, whole, g->any[0].signs);
            one = qn_goal_restrict(
                &one, line, &(domain){{qn_term_si(p->store, 0), period}, {false, true}, false});
            outcome result = qn_goal_decide(p, &one);
            return result == FAILS ? refute_on_period(p, g, x->at[i], period) : result;
        }
    }
    return OPEN;
}

/* An end of the range of u, as one of a domain. */
static term end_of_range(term u, int side)
{
    interval end;
    qn_interval_init(&end);
    arf_set_round(end.lo, side ? u->range.hi : u->range.lo, 32,
                  side ? ARF_RND_CEIL : ARF_RND_FLOOR);
    arf_set(end.hi, end.lo);
    term number = qn_interval_is_finite(&end) ? qn_simplest_in(u->store, &end) : NULL;
    qn_interval_clear(&end);
    return number && number->kind == TERM_NUMBER ? number : NULL;
}

/* If some variables occur only through the operand u of a function, as in exp(u) - u - 1, then u
   may be a variable in their place. */
outcome qn_by_renaming(prover *p, const goal *g, const variables *x)
{
    term f = g->any[0].f;
    g_autoptr(GPtrArray) subterms = qn_term_subterms(&f, 1);
    for (guint i = subterms->len; i-- > 0 && subterms->len <= MAX_RENAMED_SIZE;) {
        term t = subterms->pdata[i], u = t->kind >= TERM_EXP ? term_operand(t, 0) : NULL;
        while (u && u->kind == TERM_ADD && u->length == 1)
            u = term_operand(u, 0);
        if (!u || !(u->slots & x->slots) || u->kind == TERM_VARIABLE)
            continue;
        domain range = {{end_of_range(u, 0), end_of_range(u, 1)}, {false, false}, false};
        for (int side = 0; side < 2; side++)
            range.open[side] =
                range.end[side] && term_is(range.end[side], SIGN_ZERO) && term_is(u, SIGN_NONZERO);
        term renamed = qn_term_replace(f, u, qn_term_variable(p->store, SLOT_SCRATCH, &range));
        if (renamed->slots & u->slots)
            continue;
        term v = qn_term_variable(p->store, g_bit_nth_lsf(u->slots, -1), &range);
        if (qn_prove_signs(p, g, qn_term_substitute(renamed, SLOT_SCRATCH, v), g->any[0].signs))
            return HOLDS;
    }
    return OPEN;
}
