/* Methods that divide a goal into cases. */

#include "prove/canonical.h"
#include "prove/expansion.h"
#include "prove/goal.h"

static outcome decide_on(prover *p, const goal *g, term variable, domain range)
{
    if (!qn_domain_normalise(&range))
        return OPEN;
    if (qn_domain_is_empty(&range))
        return HOLDS;
    goal part = qn_goal_restrict(g, variable, &range);
    return qn_goal_decide(p, &part);
}

/* Below the point, at it and above it. */
static outcome split_at(prover *p, const goal *g, term variable, term point)
{
    goal deeper = *g;
    /* Taking off an end is no guess, and can be done only once. */
    deeper.depth += point != variable->domain.end[0] && point != variable->domain.end[1];
    p->used |= BIT(USED_CASES);
    outcome result =
        decide_on(p, &deeper, variable, (domain){{point, point}, {false, false}, false});
    for (int side = 0; side < 2 && result == HOLDS; side++) {
        domain half = variable->domain;
        half.end[side] = point;
        half.open[side] = true;
        result = decide_on(p, &deeper, variable, half);
    }
    return result;
}

outcome qn_by_enumeration(prover *p, const goal *g, const variables *x)
{
    term n = x->at[0];
    for (size_t i = 1; i < x->count; i++)
        if (qn_domain_size(&x->at[i]->domain) < qn_domain_size(&n->domain))
            n = x->at[i];
    slong size = qn_domain_size(&n->domain);
    if (size > prover_budget(p, 32, 3)) {
        p->starved |= size < 1000000;
        return OPEN;
    }
    p->used |= BIT(USED_CASES);
    outcome result = HOLDS;
    for (slong i = 0; i < size && result == HOLDS; i++) {
        goal one = qn_goal_substitute(g, n, qn_term_add_si(n->domain.end[0], i));
        result = prover_must_stop(p) ? OPEN : qn_goal_decide(p, &one);
    }
    return result;
}

/* |u| is u where u >= 0, and -u where u <= 0. */
outcome qn_by_branches(prover *p, const goal *g, const variables *x)
{
    term bars = qn_term_find(g->any[0].f, TERM_ABS, x->slots);
    if (!bars || (bars->slots & ~x->slots) || g->count == MAX_CONDITIONS)
        return OPEN;
    p->used |= BIT(USED_CASES);
    outcome result = HOLDS;
    for (slong sign = 1; sign >= -1 && result == HOLDS; sign -= 2) {
        term u = qn_term_scale_si(term_operand(bars, 0), sign, 1);
        goal branch = *g;
        branch.total = false;
        for (size_t i = 0; i < g->count; i++)
            branch.any[i].f = qn_term_replace(g->any[i].f, bars, u);
        if (branch.any[0].f == g->any[0].f)
            return OPEN;
        branch.any[branch.count++] = (condition){u, SIGN_NEGATIVE};
        result = qn_goal_decide(p, &branch);
    }
    return result;
}

static bool may_depend_on_parity(const goal *g, term n)
{
    for (size_t i = 0; i < g->count; i++) {
        term f = g->any[i].f, wave = qn_term_find(f, TERM_COS, n->slots);
        wave = wave ? wave : qn_term_find(f, TERM_SIN, n->slots);
        if ((wave && term_has(wave, TERM_PI)) || qn_term_find(f, TERM_FLOOR, n->slots))
            return true;
    }
    return false;
}

/* (-1)^n, which is cos(pi n), and floor(n/2) go away when n is 2m or 2m + 1. */
outcome qn_by_parity(prover *p, const goal *g, const variables *x)
{
    for (size_t i = 0; i < x->count; i++) {
        term n = x->at[i];
        if (!n->domain.integer || !may_depend_on_parity(g, n))
            continue;
        p->used |= BIT(USED_CASES);
        outcome result = HOLDS;
        for (slong remainder = 0; remainder < 2 && result == HOLDS; remainder++) {
            domain halved = n->domain;
            for (int side = 0; side < 2; side++)
                if (halved.end[side])
                    halved.end[side] =
                        qn_term_scale_si(qn_term_add_si(halved.end[side], -remainder), 1, 2);
            if (!qn_domain_normalise(&halved))
                return OPEN;
            if (qn_domain_is_empty(&halved))
                continue;
            term m = qn_term_variable(p->store, n->slot, &halved);
            goal part =
                qn_goal_substitute(g, n, qn_term_add_si(qn_term_scale_si(m, 2, 1), remainder));
            part.depth += 2;
            result = qn_goal_decide(p, &part);
        }
        return result;
    }
    return OPEN;
}

/* A point of the domain at which t is 0 whatever the other variables are, or NULL. */
static term find_zero(term t, term variable, bool ends_too)
{
    const domain *range = &variable->domain;
    const term points[] = {qn_term_si(t->store, 0), qn_term_si(t->store, 1), range->end[0],
                           range->end[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
        term c = points[i];
        if (c && (ends_too || (c != range->end[0] && c != range->end[1])) &&
            qn_domain_contains(range, c) &&
            qn_evident_signs(qn_term_substitute(t, variable->slot, c)) == SIGN_ZERO)
            return c;
    }
    return NULL;
}

/* A sum of a polynomial has a closed form once the point where it turns empty is set apart. */
outcome qn_by_empty_sums(prover *p, const goal *g, const variables *x)
{
    term sum = qn_term_find(g->any[0].f, TERM_SUM, x->slots);
    if (!sum || qn_term_degree(term_operand(sum, 3), term_operand(sum, 0)->slot) < 0)
        return OPEN;
    term count = qn_term_add_si(qn_term_sub(term_operand(sum, 2), term_operand(sum, 1)), 1);
    for (size_t i = 0; i < x->count; i++) {
        term zero = find_zero(count, x->at[i], true);
        if (zero)
            return split_at(p, g, x->at[i], zero);
    }
    return OPEN;
}

/* Where the base of the power is 0, or the exponent if the base is a constant. */
static term find_edge(term power, term variable)
{
    term base = term_operand(power, 0), zero = find_zero(base, variable, true);
    return zero || base->slots ? zero : find_zero(term_operand(power, 1), variable, true);
}

/* x^y is exp(y log x) once the points where x = 0 are set apart. */
outcome qn_by_powers(prover *p, const goal *g, const variables *x)
{
    term power = qn_term_find(g->any[0].f, TERM_POW, x->slots);
    if (!power || (power->slots & ~x->slots))
        return OPEN;
    g_autoptr(GPtrArray) subterms = qn_term_subterms(&g->any[0].f, 1);
    for (guint k = 0; k < subterms->len; k++) {
        term t = subterms->pdata[k];
        for (size_t i = 0; t->kind == TERM_POW && t->slots && i < x->count; i++) {
            term edge = find_edge(t, x->at[i]);
            if (edge)
                return split_at(p, g, x->at[i], edge);
        }
    }
    term base = term_operand(power, 0), exponent = term_operand(power, 1);
    if (!qn_prove_signs(p, g, base, SIGN_POSITIVE))
        return OPEN;
    goal plain = *g;
    plain.any[0].f =
        qn_term_replace(g->any[0].f, power, qn_term_exp(qn_term_mul(exponent, qn_term_log(base))));
    return plain.any[0].f == g->any[0].f ? OPEN : qn_goal_decide(p, &plain);
}

/* The goal where y >= x, for two real variables with one domain: y = x + s (b - x) if that has the
   upper end b, and otherwise y = x + s. */
static outcome decide_above_diagonal(prover *p, const goal *g, term x, term y)
{
    term top = y->domain.end[1];
    domain range = {{qn_term_si(p->store, 0), top ? qn_term_si(p->store, 1) : NULL},
                    {false, y->domain.open[1]},
                    false};
    term s = qn_term_variable(p->store, y->slot, &range);
    goal half =
        qn_goal_substitute(g, y, qn_term_add(x, top ? qn_term_mul(s, qn_term_sub(top, x)) : s));
    half.depth++;
    return qn_goal_decide(p, &half);
}

/* A valley along x = 0, x = 1 or x = y is moved to the edge, where monotony can start from it. */
outcome qn_by_zero_lines(prover *p, const goal *g, const variables *x)
{
    term f = g->any[0].f;
    for (size_t i = 0; i < x->count; i++) {
        if (!term_uses(f, x->at[i]->slot))
            continue;
        term zero = find_zero(f, x->at[i], false);
        zero = zero ? zero : find_zero(qn_term_derivative(f, x->at[i]->slot), x->at[i], false);
        if (zero)
            return split_at(p, g, x->at[i], zero);
    }
    for (size_t i = 0; i < x->count; i++) {
        for (size_t j = 0; j < i; j++) {
            term a = x->at[i], b = x->at[j];
            if (a->domain.integer || qn_term_variable(p->store, a->slot, &b->domain) != a ||
                qn_evident_signs(qn_term_substitute(f, a->slot, b)) != SIGN_ZERO)
                continue;
            p->used |= BIT(USED_CASES);
            outcome result = decide_above_diagonal(p, g, a, b);
            return result == HOLDS ? decide_above_diagonal(p, g, b, a) : result;
        }
    }
    return OPEN;
}

/* An expansion in one variable, with the others in its coefficients, cuts off an end that is
   infinite or along which the term is zero or singular. */
static outcome peel(prover *p, const goal *g, term variable, int side)
{
    domain rest = variable->domain;
    term f = g->any[0].f, point = rest.end[side];
    term edge = point ? qn_term_substitute(f, variable->slot, point) : NULL;
    if (edge &&
        (rest.integer || (edge->kind != TERM_INVALID && qn_evident_signs(edge) != SIGN_ZERO)))
        return OPEN;
    approach end = {variable->slot, point, (side == 0) == !point ? -1 : 1};
    slong bits = 0;
    if (qn_tail_signs(f, &end, &bits, 6) & ~g->any[0].signs)
        return OPEN;

    goal deeper = *g;
    deeper.depth++;
    p->used |= BIT(USED_EXPANSIONS);
    term step = qn_term_scale_si(qn_term_power_si(qn_term_si(p->store, 2), point ? -bits : bits, 1),
                                 end.direction, 1);
    outcome result = rest.open[side] ? HOLDS
                                     : decide_on(p, &deeper, variable,
                                                 (domain){{point, point}, {false, false}, false});
    rest.end[side] = point ? qn_term_add(point, step) : step;
    rest.open[side] = false;
    return result == HOLDS ? decide_on(p, &deeper, variable, rest) : result;
}

outcome qn_by_peeling(prover *p, const goal *g, const variables *x)
{
    outcome result = OPEN;
    for (size_t i = 0; i < 2 * x->count && result == OPEN && !prover_must_stop(p); i++)
        result = peel(p, g, x->at[i / 2], (int)(i % 2));
    return result;
}
