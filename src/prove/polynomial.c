/* Rational functions of one variable, decided exactly. Descartes' rule of signs shows that a piece
   of the range has no root at which the sign changes; one point then speaks for the whole piece. */

#include "prove/canonical.h"
#include "prove/goal.h"

#include <flint/fmpz_poly_factor.h>

#define MAX_ROOT_DEGREE 64

typedef struct {
    prover *p;
    const goal *g;
    term variable;
    fmpz_poly_t product; /* numerator times denominator, which has the sign of the function */
    fmpz_poly_t poles;
    fmpz_poly_t fence; /* square-free, with every root that a piece must not have */
} problem;

/* Whether the open interval is free of roots, by the signs of the coefficients of
   (1 + t)^d p(b + (a - b)/(1 + t)), or of p(a + t), or of p(b - t). */
static bool has_no_root(const fmpz_poly_t p, const term end[2])
{
    if (fmpz_poly_degree(p) < 1 || (!end[0] && !end[1]))
        return fmpz_poly_degree(p) < 1;
    term from = end[1] ? end[1] : end[0];
    term step =
        end[0] && end[1] ? qn_term_sub(end[0], end[1]) : qn_term_si(from->store, end[0] ? 1 : -1);
    fmpq_poly_t q, line;
    fmpz_poly_t moved;
    fmpq_poly_init(q);
    fmpq_poly_init(line);
    fmpz_poly_init(moved);
    fmpq_poly_set_fmpz_poly(q, p);
    fmpq_poly_set_coeff_fmpq(line, 0, from->value);
    fmpq_poly_set_coeff_fmpq(line, 1, step->value);
    fmpq_poly_compose(q, q, line);
    fmpq_poly_get_numerator(moved, q);
    if (end[0] && end[1]) {
        fmpz_poly_reverse(moved, moved, moved->length);
        fmpz_poly_taylor_shift(moved, moved, &(fmpz){1});
    }
    int signs = 0;
    for (slong i = 0; i < moved->length; i++)
        signs |= 1 << (fmpz_sgn(moved->coeffs + i) + 1);
    fmpq_poly_clear(q);
    fmpq_poly_clear(line);
    fmpz_poly_clear(moved);
    return (signs & SIGN_NONZERO) != SIGN_NONZERO;
}

static int signs_at(const fmpz_poly_t p, term point)
{
    fmpq_t value;
    fmpq_init(value);
    fmpz_poly_evaluate_fmpq(value, p, point->value);
    int signs = qn_signs_of_fmpq(value);
    fmpq_clear(value);
    return signs;
}

static outcome offer(const problem *q, term point)
{
    term values[SLOT_COUNT] = {0};
    values[q->variable->slot] = point;
    return qn_goal_at(q->p, q->g, values);
}

/* A pole is passed over: the goal says nothing where it is undefined. */
static outcome check_point(const problem *q, term point)
{
    if ((signs_at(q->product, point) & q->g->any[0].signs) ||
        signs_at(q->poles, point) == SIGN_ZERO)
        return HOLDS;
    return offer(q, point) == FAILS ? FAILS : OPEN;
}

static bool fits(const fmpz_poly_t p, term point)
{
    double degree = (double)fmpz_poly_degree(p);
    return point->kind == TERM_NUMBER &&
           degree * degree * (double)fmpq_height_bits(point->value) < 2e8;
}

/* Examines the open interval between two ends, and queues its halves if it may hold a root. */
static outcome examine(const problem *q, const term end[2], GArray *queue)
{
    domain piece = {{end[0], end[1]}, {true, true}, q->variable->domain.integer};
    if (!qn_domain_normalise(&piece))
        return OPEN;
    if (qn_domain_is_empty(&piece))
        return HOLDS;
    interval hull;
    qn_interval_init(&hull);
    slong prec = 2 * TERM_PREC;
    for (int side = 0; side < 2; side++)
        prec += end[side] ? 2 * (slong)fmpq_height_bits(end[side]->value) : 0;
    qn_enclose_ends(&hull, end, prec);
    term middle = qn_split_point(q->p->store, &hull, piece.integer);
    qn_interval_clear(&hull);
    if (!qn_domain_contains(&piece, middle))
        middle = qn_domain_sample(q->p->store, &piece);
    if (!fits(q->product, middle))
        return OPEN;

    /* At a root of even order the sign of the piece does not show. */
    if (signs_at(q->product, middle) == SIGN_ZERO || !has_no_root(q->fence, end)) {
        const term halves[4] = {end[0], middle, middle, end[1]};
        g_array_append_vals(queue, halves, 4);
    }
    return check_point(q, middle);
}

static outcome bisect(const problem *q)
{
    const domain *range = &q->variable->domain;
    outcome result = HOLDS;
    for (int side = 0; side < 2 && result == HOLDS; side++)
        if (range->end[side] && !range->open[side])
            result = fits(q->product, range->end[side]) ? check_point(q, range->end[side]) : OPEN;
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(term));
    g_array_append_vals(queue, range->end, 2);
    for (guint next = 0; next < queue->len && result == HOLDS; next += 2) {
        const term end[2] = {g_array_index(queue, term, next),
                             g_array_index(queue, term, next + 1)};
        result = prover_must_stop(q->p) ? OPEN : examine(q, end, queue);
    }
    return result;
}

static bool may_be_inside(const term end[2], term point)
{
    return (!end[0] || (qn_constant_signs(qn_term_sub(point, end[0])) & SIGN_POSITIVE)) &&
           (!end[1] || (qn_constant_signs(qn_term_sub(end[1], point)) & SIGN_POSITIVE));
}

/* Offers a root of the irreducible p in the domain, if there is one. */
static outcome exclude_roots(const problem *q, const fmpz_poly_t p)
{
    slong degree = fmpz_poly_degree(p);
    if (has_no_root(p, q->variable->domain.end))
        return HOLDS;
    if (degree > MAX_ROOT_DEGREE)
        return OPEN;
    qqbar_ptr roots = _qqbar_vec_init(degree);
    qqbar_roots_fmpz_poly(roots, p, QQBAR_ROOTS_IRREDUCIBLE);
    outcome result = HOLDS;
    for (slong i = 0; i < degree && result != FAILS; i++) {
        term root =
            qqbar_is_real(roots + i) ? qn_constant_from_qqbar(q->p->store, roots + i) : NULL;
        if (root && may_be_inside(q->variable->domain.end, root))
            result = offer(q, root) == FAILS ? FAILS : OPEN;
    }
    _qqbar_vec_clear(roots, degree);
    return result;
}

/* Where zero is forbidden, bisection might never land on it: the roots are then found exactly. */
static outcome exclude_zeros(const problem *q, const fmpz_poly_t p)
{
    if (fmpz_poly_degree(p) > 8 * MAX_ROOT_DEGREE)
        return has_no_root(p, q->variable->domain.end) ? HOLDS : OPEN;
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    fmpz_poly_factor(factors, p);
    outcome result = HOLDS;
    for (slong i = 0; i < factors->num && result != FAILS; i++)
        result = both(result, exclude_roots(q, factors->p + i));
    fmpz_poly_factor_clear(factors);
    return result;
}

/* Adds the factors of p to the fence. Over the reals, those of even order change no sign. */
static outcome build_fence(problem *q, const fmpz_poly_t p, bool zeros_matter)
{
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    fmpz_poly_factor_squarefree(factors, p);
    outcome result = HOLDS;
    for (slong i = 0; i < factors->num; i++) {
        bool changes_sign = factors->exp[i] % 2 && q->g->any[0].signs != SIGN_NONZERO;
        if (changes_sign || q->variable->domain.integer)
            fmpz_poly_mul(q->fence, q->fence, factors->p + i);
        else if (zeros_matter)
            result = both(result, exclude_zeros(q, factors->p + i));
    }
    fmpz_poly_factor_clear(factors);
    return result;
}

static bool read_polynomials(fmpz_poly_t numerator, fmpz_poly_t denominator, term f, term variable)
{
    g_autoptr(ring) r = qn_ring_new(&f, 1);
    if (f->kind != TERM_NUMBER && (r->generators->len != 1 || qn_ring_find(r, variable) != 0 ||
                                   !fmpq_is_one(ring_generator(r, 0)->unit)))
        return false;
    const fmpz_mpoly_q_struct *fraction = qn_ring_fraction(r, f);
    return fraction && fmpz_mpoly_get_fmpz_poly(numerator, &fraction->num, 0, r->ctx) &&
           fmpz_mpoly_get_fmpz_poly(denominator, &fraction->den, 0, r->ctx);
}

outcome qn_by_roots(prover *p, const goal *g, const variables *x)
{
    const domain *range = &x->at[0]->domain;
    for (int side = 0; side < 2; side++)
        if (range->end[side] && range->end[side]->kind != TERM_NUMBER)
            return OPEN;
    problem q = {.p = p, .g = g, .variable = x->at[0]};
    fmpz_poly_t numerator;
    fmpz_poly_init(numerator);
    fmpz_poly_init(q.product);
    fmpz_poly_init(q.poles);
    fmpz_poly_init(q.fence);
    outcome result = OPEN;
    bool rational = g->count == 1 && read_polynomials(numerator, q.poles,
                                                      qn_term_canonical(g->any[0].f), q.variable);
    /* A high degree is slow here, and intervals may well do. */
    bool later = rational && numerator->length + q.poles->length > prover_budget(p, 300, 2);
    p->starved |= later;
    if (rational && !later) {
        bool zero_allowed = g->any[0].signs & SIGN_ZERO;
        p->used |= BIT(numerator->length ? USED_ROOTS : USED_ALGEBRA);
        if (numerator->length == 0) {
            result = zero_allowed ? HOLDS : OPEN;
        } else {
            fmpz_poly_mul(q.product, numerator, q.poles);
            fmpz_poly_one(q.fence);
            result =
                both(build_fence(&q, numerator, !zero_allowed), build_fence(&q, q.poles, false));
            result = result == FAILS ? FAILS : both(result, bisect(&q));
        }
    }
    fmpz_poly_clear(numerator);
    fmpz_poly_clear(q.product);
    fmpz_poly_clear(q.poles);
    fmpz_poly_clear(q.fence);
    return result;
}
