/* Branch and bound in one variable. A piece is an open interval whose ends have been decided. It
   is settled by intervals or by a Taylor form; but no enclosure can settle a piece at whose end
   the goal is tight, singular or infinite, so there an expansion first cuts off a neighbourhood. */

#include "prove/expansion.h"
#include "prove/goal.h"

typedef struct {
    term end[2];
    bool tight[2];
    slong prec;
    int depth;
} piece;

typedef struct {
    prover *p;
    const goal *g;
    term variable;
    tape *program;
    interval box[SLOT_COUNT];
    interval *x; /* the variable's place in the box */
    GQueue pieces;
    outcome result;
} search;

static void run(search *s, slong prec)
{
    qn_tape_run(s->program, s->g->count - 1, s->box, s->variable->slots, prec);
}

/* Whether the last run met a condition with room to spare, so that it is met nearby too. */
static bool holds_with_room(const search *s)
{
    for (size_t i = 0; i < s->g->count; i++) {
        const interval *value = qn_tape_value(s->program, i);
        if (qn_interval_sign(value) && (qn_signs_of_interval(value) & s->g->any[i].signs) &&
            (i > 0 || (qn_tape_is_smooth(s->program) && qn_narrowness(value) >= 8) ||
             arf_equal(value->lo, value->hi)))
            return i > 0 || qn_tape_is_smooth(s->program);
    }
    return false;
}

/* Raises *prec if that is what it takes to see room at the point. */
static bool has_room_at(search *s, term point, slong *prec)
{
    for (slong trial = *prec; trial <= 4 * *prec + 256; trial *= 2) {
        qn_enclose_ends(s->x, (term[]){point, point}, trial);
        run(s, trial);
        if (holds_with_room(s)) {
            *prec = trial;
            return true;
        }
        if (qn_goal_on_tape(s->g, s->program) != OPEN &&
            qn_narrowness(qn_tape_value(s->program, 0)) >= 8)
            break;
    }
    return false;
}

/* Decides a point of the domain, and says whether the goal is tight there. */
static bool visit(search *s, term point, slong *prec)
{
    if (has_room_at(s, point, prec))
        return false;
    if (qn_goal_on_tape(s->g, s->program) != HOLDS) {
        term values[SLOT_COUNT] = {0};
        values[s->variable->slot] = point;
        s->result = both(s->result, qn_goal_at(s->p, s->g, values));
    }
    return !s->variable->domain.integer;
}

static void push(search *s, const piece *part)
{
    g_queue_push_tail(&s->pieces, g_memdup2(part, sizeof *part));
}

static bool lies_inside(const piece *part, term point)
{
    return point->kind != TERM_INVALID &&
           (!part->end[0] || qn_constant_less(part->end[0], point)) &&
           (!part->end[1] || qn_constant_less(point, part->end[1]));
}

/* A rational point at which X >= 2^bits ends, or a little nearer to the end. */
static term cut_point(search *s, const approach *end, slong bits)
{
    term two = qn_term_si(s->p->store, 2);
    term step =
        qn_term_scale_si(qn_term_power_si(two, end->point ? -bits : bits, 1), end->direction, 1);
    if (!end->point || end->point->kind == TERM_NUMBER)
        return end->point ? qn_term_add(end->point, step) : step;
    term near = qn_term_add(end->point, qn_term_scale_si(step, 1, 2));
    term far = qn_term_add(end->point, qn_term_scale_si(step, 3, 4));
    qn_enclose_ends(s->x, end->direction > 0 ? (term[]){near, far} : (term[]){far, near},
                    bits + TERM_PREC + MAX(0, arf_abs_bound_lt_2exp_si(near->range.hi) % 100000));
    term cut = qn_interval_is_finite(s->x) ? qn_simplest_in(s->p->store, s->x)
                                           : qn_term_invalid(s->p->store);
    bool within =
        !(qn_constant_signs(qn_term_div(qn_term_sub(qn_term_add(end->point, step), cut), step)) &
          SIGN_NEGATIVE) &&
        qn_constant_signs(qn_term_div(qn_term_sub(cut, end->point), step)) == SIGN_POSITIVE;
    return within ? cut : qn_term_invalid(s->p->store);
}

/* Whether the goal holds, or fails, for all X >= 2^*bits. */
static outcome decide_tail(search *s, const approach *end, slong *bits)
{
    outcome result = FAILS;
    size_t max_order = (size_t)MIN(prover_budget(s->p, 12, 1), 48);
    for (size_t i = 0; i < s->g->count; i++) {
        int signs = qn_tail_signs(s->g->any[i].f, end, bits, max_order);
        if (!(signs & ~s->g->any[i].signs))
            return HOLDS;
        result = signs & s->g->any[i].signs ? OPEN : result;
    }
    s->p->starved |= result == OPEN && max_order < 48;
    return result;
}

/* Cuts a neighbourhood off one end of the piece. Returns whether nothing is left of it. */
static bool cut_end(search *s, piece *part, int side)
{
    part->tight[side] = false;
    approach end = {s->variable->slot, part->end[side], (side == 0) == !part->end[side] ? -1 : 1};
    slong bits = 0;
    outcome tail = decide_tail(s, &end, &bits);
    term cut = tail == OPEN ? NULL : cut_point(s, &end, bits);
    if (!cut || cut->kind == TERM_INVALID)
        return false;
    if (!lies_inside(part, cut)) {
        term other = part->end[1 - side];
        bool covered =
            other && !(qn_constant_signs(side ? qn_term_sub(other, cut) : qn_term_sub(cut, other)) &
                       SIGN_NEGATIVE);
        return tail == HOLDS && covered;
    }
    if (tail == HOLDS) {
        s->p->used |= BIT(USED_EXPANSIONS);
        part->end[side] = cut;
        has_room_at(s, cut, &part->prec);
    } else {
        visit(s, cut, &part->prec);
    }
    return false;
}

/* Sets the variable to the closure of the piece, or its integers. False if there are none. */
static bool load(search *s, piece *part)
{
    domain range = {{part->end[0], part->end[1]}, {true, true}, s->variable->domain.integer};
    for (int side = 0; side < 2; side++) {
        if (range.integer && range.end[side]) {
            range.end[side] = qn_term_add_si(range.end[side], side ? -1 : 1);
            range.open[side] = false;
        }
    }
    if (qn_domain_is_empty(&range))
        return false;
    for (;; part->prec *= 2) {
        qn_enclose_ends(s->x, range.end, part->prec);
        if (2 * qn_narrowness(s->x) + 32 <= part->prec || range.end[0] == range.end[1] ||
            part->prec > 1L << 16)
            return true;
    }
}

static bool is_settled(search *s, const piece *part)
{
    run(s, part->prec);
    if (qn_goal_on_tape(s->g, s->program) == HOLDS)
        return true;
    if (!qn_interval_is_finite(s->x))
        return false;
    interval value;
    qn_interval_init(&value);
    qn_interval_set(&value, qn_tape_value(s->program, 0));
    slong order = MIN(6 + part->prec / 32 + part->depth / 4, 40);
    qn_tape_taylor_form(&value, s->program, s->x, order, part->prec);
    bool settled = !(qn_signs_of_interval(&value) & ~s->g->any[0].signs);
    qn_interval_clear(&value);
    return settled;
}

/* The zeros of those subterms that can be solved for the variable. */
static void add_zeros(GPtrArray *guesses, const search *s)
{
    g_autoptr(GPtrArray) subterms = qn_term_subterms(&s->g->any[0].f, 1);
    for (guint i = 0; i < MIN(subterms->len, 100); i++) {
        term t = subterms->pdata[i];
        term zero = t->kind == TERM_ADD
                        ? qn_term_solve(t, qn_term_si(t->store, 0), s->variable->slot)
                        : NULL;
        if (zero && !zero->slots)
            g_ptr_array_add(guesses, (gpointer)zero);
    }
}

/* A narrow piece that is still open may hold a point of equality, which no bisection would hit. */
static term find_tight_point(search *s, const piece *part)
{
    if (s->variable->domain.integer || part->depth % 6 != 5 || qn_narrowness(s->x) < 12)
        return NULL;
    g_autoptr(GPtrArray) guesses = qn_guess_constants(s->p->store, s->x);
    add_zeros(guesses, s);
    for (guint i = 0; i < guesses->len; i++) {
        slong prec = part->prec;
        if (lies_inside(part, guesses->pdata[i]) && !has_room_at(s, guesses->pdata[i], &prec))
            return guesses->pdata[i];
    }
    return NULL;
}

static void split(search *s, piece *part)
{
    term middle = qn_split_point(s->p->store, s->x, s->variable->domain.integer);
    if (s->variable->domain.integer && part->end[0] && !lies_inside(part, middle))
        middle = qn_term_add_si(part->end[0], 1);
    term tight_point = find_tight_point(s, part);
    middle = tight_point ? tight_point : middle;
    if (!lies_inside(part, middle) || part->prec > MIN(prover_budget(s->p, 1024, 2), 1L << 15) ||
        part->depth > prover_budget(s->p, 250, 2)) {
        s->p->starved |= s->p->effort < 3;
        s->result = both(s->result, OPEN);
        return;
    }
    s->p->used |= BIT(USED_BISECTION);
    bool tight = visit(s, middle, &part->prec);
    part->depth++;
    for (int i = 0; i < 2; i++) {
        int side = part->end[1] ? i : 1 - i; /* an infinite half first */
        piece half = *part;
        half.end[1 - side] = middle;
        half.tight[1 - side] = tight;
        push(s, &half);
    }
}

static void process(search *s, piece *part)
{
    if (!load(s, part) || is_settled(s, part))
        return;
    for (int side = 0; side < 2; side++) {
        if (!part->tight[side])
            continue;
        if (!cut_end(s, part, side))
            push(s, part);
        else
            s->p->used |= BIT(USED_EXPANSIONS);
        return;
    }
    split(s, part);
}

static piece whole_domain(search *s)
{
    const domain *range = &s->variable->domain;
    piece whole = {{range->end[0], range->end[1]}, {true, true}, TERM_PREC, 0};
    for (int side = 0; side < 2; side++)
        if (range->end[side])
            whole.tight[side] = range->open[side] ? !has_room_at(s, range->end[side], &whole.prec)
                                                  : visit(s, range->end[side], &whole.prec);
    return whole;
}

outcome qn_by_line(prover *p, const goal *g, const variables *x)
{
    /* An identity leaves no room anywhere, and the probe would have found a false one. */
    if (g->any[0].signs == SIGN_ZERO && g->count == 1 && !term_has(g->any[0].f, TERM_ABS) &&
        !term_has(g->any[0].f, TERM_FLOOR) && p->effort == 0) {
        p->starved = true;
        return OPEN;
    }
    search s = {.p = p, .g = g, .variable = x->at[0], .result = HOLDS};
    s.program = qn_goal_tape(g, NULL, 0);
    s.x = &s.box[s.variable->slot];
    qn_interval_init(s.x);
    piece whole = whole_domain(&s);
    push(&s, &whole);

    slong steps = 0, budget = prover_budget(p, g->depth ? 300 : 600, 3);
    while (s.pieces.length && s.result != FAILS && prover_spend(p, g, 1) && budget > 0) {

        const piece *newest = g_queue_peek_tail(&s.pieces);
        bool dive = is_time_to_dive(steps++) && newest->end[0] && newest->end[1];
        g_autofree piece *part = (dive ? g_queue_pop_tail : g_queue_pop_head)(&s.pieces);
        budget -= part->tight[0] || part->tight[1] ? 20 : 1;
        process(&s, part);
    }
    p->starved |= budget <= 0;
    if (s.pieces.length)
        s.result = both(s.result, OPEN);
    g_queue_clear_full(&s.pieces, g_free);
    qn_interval_clear(s.x);
    qn_tape_free(s.program);
    return s.result;
}
