/* Branch and bound in several variables, by intervals and the mean value form. Where the term is
   monotone in a variable the box shrinks to a face, and a face of one dimension goes to the
   methods for one variable, which can deal with equality. Equality at a point inside needs the
   term to be convex round it. */

#include "prove/goal.h"

#include QN_ARB_HEADER(arb_mat.h)

#define MAX_WAITING 200000

/* Closed, where its ends are finite; by the place of the variable, not its slot. */
typedef struct {
    slong prec;
    int depth;
    term end[][2];
} box;

typedef struct {
    prover *p;
    const goal *g;
    const variables *x;
    size_t n;
    tape *program; /* the conditions, then the gradient */
    tape *hessian; /* made when it is first needed */
    term gradient[SLOT_COUNT];
    interval values[SLOT_COUNT], slopes[SLOT_COUNT];
    GQueue boxes;
    slong budget;
    outcome result;
} search;

static box *box_copy(const search *s, const box *b)
{
    return g_memdup2(b, sizeof *b + s->n * sizeof b->end[0]);
}

static interval *value_of(search *s, size_t i)
{
    return &s->values[s->x->at[i]->slot];
}

static bool is_flat(const box *b, size_t i)
{
    return b->end[i][0] && b->end[i][0] == b->end[i][1];
}

static bool is_bounded(const search *s, const box *b)
{
    for (size_t i = 0; i < s->n; i++)
        if (!b->end[i][0] || !b->end[i][1])
            return false;
    return true;
}

static outcome run_on(search *s, box *b, bool with_gradient)
{
    for (size_t i = 0; i < s->n; i++) {
        qn_enclose_ends(value_of(s, i), b->end[i], b->prec);
        if (!is_flat(b, i) && 3 * qn_narrowness(value_of(s, i)) + 40 > b->prec)
            b->prec += TERM_PREC;
    }
    qn_tape_run(s->program, s->g->count - 1 + (with_gradient ? s->n : 0), s->values, s->x->slots,
                b->prec);
    return qn_goal_on_tape(s->g, s->program);
}

static term plainest_in(term_store *store, const interval *x)
{
    g_autoptr(GPtrArray) guesses =
        qn_narrowness(x) >= 10 && qn_narrowness(x) <= 40 ? qn_guess_constants(store, x) : NULL;
    return guesses && guesses->len ? guesses->pdata[0] : qn_simplest_in(store, x);
}

/* A simple point of the box that was last run: one near the middle, or the simplest of all. */
static box *point_in(search *s, const box *b, bool simplest)
{
    box *point = box_copy(s, b);
    for (size_t i = 0; i < s->n; i++) {
        const interval *range = value_of(s, i);
        if (is_flat(b, i))
            continue;
        term c = simplest && qn_interval_is_finite(range)
                     ? plainest_in(s->p->store, range)
                     : qn_split_point(s->p->store, range, s->x->at[i]->domain.integer);
        bool outside = (b->end[i][0] && !qn_constant_less(b->end[i][0], c)) ||
                       (b->end[i][1] && !qn_constant_less(c, b->end[i][1]));
        point->end[i][0] = point->end[i][1] =
            outside
                ? b->end[i][!b->end[i][0] || (b->end[i][1] && !qn_constant_less(c, b->end[i][1]))]
                : c;
    }
    return point;
}

static void offer(search *s, const box *point)
{
    term values[SLOT_COUNT] = {0};
    for (size_t i = 0; i < s->n; i++) {
        if (!qn_domain_contains(&s->x->at[i]->domain, point->end[i][0]))
            return;
        values[s->x->at[i]->slot] = point->end[i][0];
    }
    if (qn_goal_at(s->p, s->g, values) == FAILS)
        s->result = FAILS;
}

/* f(box) lies in f(c) + the sum of slope_i * (box_i - c_i), where c was run last. Sets *widest to
   the variable that adds most to that. */
static bool mean_value_settles(search *s, const box *b, size_t *widest)
{
    interval sum, step;
    arf_t most;
    qn_interval_init(&sum);
    qn_interval_init(&step);
    arf_init(most);
    qn_interval_set(&sum, qn_tape_value(s->program, 0));
    for (size_t i = 0; i < s->n; i++) {
        if (is_flat(b, i))
            continue;
        qn_enclose_ends(&step, b->end[i], b->prec);
        qn_interval_neg(value_of(s, i), value_of(s, i));
        qn_interval_add(&step, &step, value_of(s, i), b->prec);
        qn_interval_mul(&step, &step, &s->slopes[i], b->prec);
        qn_interval_add(&sum, &sum, &step, b->prec);
        qn_interval_abs(&step, &step, 0);
        if (arf_cmp(step.hi, most) > 0 && qn_interval_is_finite(&step)) {
            arf_set(most, step.hi);
            *widest = i;
        }
    }
    if (!qn_interval_is_finite(&sum))
        *widest = s->n;
    bool settled = !(qn_signs_of_interval(&sum) & ~s->g->any[0].signs);
    qn_interval_clear(&sum);
    qn_interval_clear(&step);
    arf_clear(most);
    return settled;
}

static bool is_open_end(const domain *range, term end, int side)
{
    return range->open[side] && range->end[side] == end;
}

/* The goal on a face, as one for `decide`. */
static outcome decide_face(search *s, const box *face, bool equivalent, int signs)
{
    goal g = equivalent ? *s->g : qn_goal_lemma(s->g, s->g->any[0].f, signs);
    for (size_t i = 0; i < s->n; i++) {
        domain range = s->x->at[i]->domain;
        for (int side = 0; side < 2; side++) {
            range.open[side] = is_open_end(&range, face->end[i][side], side);
            range.end[side] = face->end[i][side];
        }
        g = qn_goal_restrict(&g, s->x->at[i], &range);
    }
    s->budget -= 10;
    return qn_goal_decide(s->p, &g);
}

/* Moves to the face on which the term is least. Returns whether that dealt with the box. */
static bool descend(search *s, const box *b)
{
    g_autofree box *face = box_copy(s, b);
    int signs = s->g->any[0].signs;
    bool moved = false, equivalent = s->g->count == 1;
    size_t dimension = 0;
    for (size_t i = 0; i < s->n; i++) {
        int slope = qn_signs_of_interval(&s->slopes[i]), side = slope & SIGN_NEGATIVE ? 1 : 0;
        if (!is_flat(b, i) && slope != SIGN_ANY && b->end[i][side]) {
            face->end[i][1 - side] = b->end[i][side];
            moved = true;
            /* An end that is left out may touch zero, if the term rises from it. */
            bool left_out = is_open_end(&s->x->at[i]->domain, b->end[i][side], side);
            equivalent &= !left_out;
            signs |= left_out && !(slope & SIGN_ZERO) ? SIGN_ZERO : 0;
        }
        dimension += !is_flat(face, i);
    }
    if (!moved || (s->g->any[0].signs & SIGN_NEGATIVE) || !(signs & SIGN_POSITIVE))
        return false;
    if (equivalent) {
        g_queue_push_head(&s->boxes, g_steal_pointer(&face));
        return true;
    }
    run_on(s, face, false);
    int there = qn_signs_of_interval(qn_tape_value(s->program, 0));
    return !(there & ~signs) ||
           (dimension <= 1 && s->g->count == 1 && decide_face(s, face, false, signs) == HOLDS);
}

static bool is_convex_on(search *s, box *b)
{
    size_t n = s->n;
    if (!s->hessian) {
        g_autofree term *second = g_new(term, n * n);
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j <= i; j++)
                second[i * n + j] = second[j * n + i] =
                    qn_term_derivative(s->gradient[j], s->x->at[i]->slot);
        s->hessian = qn_tape_new(second, n * n);
    }
    run_on(s, b, false);
    qn_tape_run(s->hessian, n * n - 1, s->values, s->x->slots, b->prec);
    arb_mat_t matrix;
    arb_mat_init(matrix, (slong)n, (slong)n);
    arb_mat_one(matrix);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            if (!is_flat(b, i) && !is_flat(b, j))
                qn_interval_get_arb(arb_mat_entry(matrix, (slong)i, (slong)j),
                                    qn_tape_value(s->hessian, i * n + j), b->prec);
    bool definite = arb_mat_ldl(matrix, matrix, b->prec);
    arb_mat_clear(matrix);
    return definite;
}

static term term_at(const search *s, term t, const box *point)
{
    for (size_t i = 0; i < s->n; i++)
        t = qn_term_substitute(t, s->x->at[i]->slot, point->end[i][0]);
    return t;
}

/* Whether the simplest point of the box is a zero of the term and its least point there. */
static bool touches_zero(search *s, box *b)
{
    run_on(s, b, false);
    g_autofree box *point = point_in(s, b, true);
    run_on(s, point, false);
    if (qn_interval_sign(qn_tape_value(s->program, 0)) > 0)
        return false;
    if (s->g->any[0].signs != SIGN_NONNEGATIVE ||
        qn_interval_sign(qn_tape_value(s->program, 0)) < 0) {
        offer(s, point);
        return false;
    }
    if (!is_convex_on(s, b) || qn_constant_signs(term_at(s, s->g->any[0].f, point)) != SIGN_ZERO)
        return false;
    for (size_t i = 0; i < s->n; i++) {
        term c = point->end[i][0];
        int allowed = SIGN_ZERO | (c == b->end[i][0] ? SIGN_POSITIVE : 0) |
                      (c == b->end[i][1] ? SIGN_NEGATIVE : 0);
        if (qn_constant_signs(term_at(s, s->gradient[i], point)) & ~allowed)
            return false;
    }
    return true;
}

static void split(search *s, const box *b, const box *centre, size_t i)
{
    /* Without a better guide, and now and then in spite of one, the variables take turns. */
    if (i == s->n || b->depth % 4 == 3)
        for (i = (size_t)(i == s->n ? b->depth : b->depth / 4) % s->n; is_flat(b, i);)
            i = (i + 1) % s->n;
    term c = centre->end[i][0];
    bool integer = s->x->at[i]->domain.integer;
    if (integer && c == b->end[i][1])
        c = qn_term_add_si(c, -1);
    if (c->kind == TERM_INVALID || b->depth > prover_budget(s->p, 200, 1) * (slong)s->n) {
        s->result = both(s->result, OPEN);
        return;
    }
    s->p->used |= BIT(USED_BISECTION);
    for (int side = 0; side < 2; side++) {
        box *half = box_copy(s, b);
        half->depth++;
        half->end[i][1 - side] = integer ? qn_term_add_si(c, side) : c;
        g_queue_push_tail(&s->boxes, half);
    }
}

static void process(search *s, box *b)
{
    if (run_on(s, b, true) == HOLDS)
        return;
    size_t dimension = 0, widest = s->n;
    for (size_t i = 0; i < s->n; i++) {
        dimension += !is_flat(b, i);
        qn_interval_set(&s->slopes[i], qn_tape_value(s->program, s->g->count + i));
    }
    if (dimension <= 1) {
        s->result = both(s->result, decide_face(s, b, true, 0));
        return;
    }
    bool smooth = qn_tape_is_smooth(s->program);
    g_autofree box *centre = point_in(s, b, false);
    if (run_on(s, centre, false) == FAILS)
        offer(s, centre);
    if (qn_interval_sign(qn_tape_value(s->program, 0)) &&
        qn_narrowness(qn_tape_value(s->program, 0)) < 16 && b->prec < 4096)
        b->prec += TERM_PREC;
    if (s->result == FAILS)
        return;
    if (smooth && (mean_value_settles(s, b, &widest) || descend(s, b) ||
                   (b->depth % 2 == 0 && touches_zero(s, b)))) {
        s->p->used |= BIT(USED_BISECTION);
        return;
    }
    split(s, b, centre, widest);
}

/* Slopes are needed between the integers too, where sin(pi n) is not 0. */
static term over_the_reals(term f, const variables *x)
{
    for (size_t i = 0; i < x->count; i++) {
        domain real = x->at[i]->domain;
        real.integer = false;
        f = qn_term_substitute(f, x->at[i]->slot,
                               qn_term_variable(f->store, x->at[i]->slot, &real));
    }
    return f;
}

outcome qn_by_boxes(prover *p, const goal *g, const variables *x)
{
    if (g->any[0].signs == SIGN_ZERO && p->effort == 0)
        return OPEN;
    search s = {.p = p, .g = g, .x = x, .n = x->count, .result = HOLDS};
    box *whole = g_malloc0(sizeof *whole + s.n * sizeof whole->end[0]);
    whole->prec = TERM_PREC;

    term f = over_the_reals(g->any[0].f, x);
    for (size_t i = 0; i < s.n; i++) {
        s.gradient[i] = qn_term_derivative(f, x->at[i]->slot);
        whole->end[i][0] = x->at[i]->domain.end[0];
        whole->end[i][1] = x->at[i]->domain.end[1];

        qn_interval_init(value_of(&s, i));
        qn_interval_init(&s.slopes[i]);
    }
    s.program = qn_goal_tape(g, s.gradient, s.n);
    g_queue_push_tail(&s.boxes, whole);

    /* Boxes never end where a goal is tight along a line, and the later methods then need the fuel;
       a bounded algebraic goal has fewer of those. */
    s.budget = prover_budget(p,
                             is_bounded(&s, whole) && term_is_algebraic(f) ? 1000
                             : g->depth                                    ? 40
                                                                           : 300,
                             3);
    slong steps = 0;
    while (s.boxes.length && s.boxes.length < MAX_WAITING && s.result != FAILS &&
           prover_spend(p, g, 1) && s.budget-- > 0) {
        bool dive =
            steps++ >= 400 && is_time_to_dive(steps) && is_bounded(&s, g_queue_peek_tail(&s.boxes));
        g_autofree box *b = (dive ? g_queue_pop_tail : g_queue_pop_head)(&s.boxes);
        process(&s, b);
    }
    p->starved |= s.budget <= 0;
    if (s.boxes.length)
        s.result = both(s.result, OPEN);
    g_queue_clear_full(&s.boxes, g_free);
    for (size_t i = 0; i < s.n; i++) {
        qn_interval_clear(value_of(&s, i));
        qn_interval_clear(&s.slopes[i]);
    }
    qn_tape_free(s.program);
    g_clear_pointer(&s.hessian, qn_tape_free);
    return s.result;
}
