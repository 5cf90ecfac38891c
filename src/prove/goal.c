#include "prove/goal.h"

#define PROBE_PREC 128
#define MAX_PROBE_VALUES 24

/* `free` leaves out the indices of the sums that t is inside. */
static void note_variables(term t, guint32 free, GHashTable *seen, term *by_slot)
{
    free &= t->slots;
    if (!free || !g_hash_table_add(seen, (gpointer)t))
        return;
    if (t->kind == TERM_VARIABLE)
        by_slot[t->slot] = t;
    for (size_t i = 0; i < t->length; i++)
        note_variables(term_operand(t, i), free, seen, by_slot);
}

variables qn_goal_variables(const goal *g)
{
    variables x = {0};
    term by_slot[SLOT_COUNT] = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < g->count; i++)
        x.slots |= g->any[i].f->slots & ~BIT(SLOT_BOUNDED);
    for (size_t i = 0; i < g->count; i++)
        note_variables(g->any[i].f, x.slots, seen, by_slot);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (by_slot[slot])
            x.at[x.count++] = by_slot[slot];
    return x;
}

goal qn_goal_substitute(const goal *g, term variable, term value)
{
    goal result = *g;
    for (size_t i = 0; i < g->count; i++)
        result.any[i].f = qn_term_substitute(g->any[i].f, variable->slot, value);
    for (size_t i = 0; i < g->origin_count; i++)
        result.origin[i] = qn_term_substitute(g->origin[i], variable->slot, value);
    return result;
}

goal qn_goal_restrict(const goal *g, term variable, const domain *range)
{
    bool point = range->end[0] && range->end[0] == range->end[1];
    return qn_goal_substitute(g, variable,
                              point ? range->end[0]
                                    : qn_term_variable(variable->store, variable->slot, range));
}

goal qn_goal_lemma(const goal *g, term f, int signs)
{
    return (goal){.any = {{f, signs}}, .count = 1, .depth = g->depth + 1};
}

tape *qn_goal_tape(const goal *g, const term *more, size_t more_count)
{
    g_autofree term *roots = g_new(term, g->count + more_count);
    for (size_t i = 0; i < g->count + more_count; i++)
        roots[i] = i < g->count ? g->any[i].f : more[i - g->count];
    return qn_tape_new(roots, g->count + more_count);
}

/* Folds in one condition, of whose term these signs are possible. Start from FAILS. */
static outcome either(outcome so_far, const condition *c, int possible)
{
    if (so_far == HOLDS || !(possible & ~c->signs))
        return HOLDS;
    return possible & c->signs ? OPEN : so_far;
}

outcome qn_goal_on_tape(const goal *g, const tape *t)
{
    outcome result = FAILS;
    for (size_t i = 0; i < g->count; i++)
        result = either(result, &g->any[i], qn_signs_of_interval(qn_tape_value(t, i)));
    return result;
}

/* Gives each variable that is left in the origin some value of its domain. */
static void complete_origin(goal *g)
{
    goal origins = {.count = g->origin_count};
    for (size_t i = 0; i < g->origin_count; i++)
        origins.any[i].f = g->origin[i];
    variables left = qn_goal_variables(&origins);
    for (size_t i = 0; i < left.count; i++)
        *g = qn_goal_substitute(g, left.at[i],
                                qn_domain_sample(left.at[i]->store, &left.at[i]->domain));
}

outcome qn_goal_at(prover *p, const goal *g, const term *values)
{
    goal point = *g;
    variables x = qn_goal_variables(g);
    for (size_t i = 0; i < x.count; i++) {
        term value = values ? values[x.at[i]->slot] : NULL;
        point = qn_goal_substitute(&point, x.at[i],
                                   value ? value : qn_domain_sample(p->store, &x.at[i]->domain));
    }
    outcome result = FAILS;
    bool undefined = false;
    for (size_t i = 0; i < g->count && result != HOLDS; i++) {
        result = either(result, &point.any[i], qn_constant_signs(point.any[i].f));
        undefined |= point.any[i].f->kind == TERM_INVALID;
    }
    if ((result == FAILS || (result == OPEN && undefined)) && g->faithful && !p->refuted) {
        complete_origin(&point);
        p->refuted = p->confirm(point.origin, p->confirm_data);
    }
    return p->refuted ? FAILS : result;
}

/* Simple points of a domain, the simplest first. */
static size_t probe_values(term *values, term_store *store, const domain *x)
{
    static const struct {
        slong numerator;
        ulong denominator;
    } usual[] = {{0, 1},  {1, 1},  {-1, 1},  {2, 1},  {1, 2},    {3, 1},    {-2, 1},   {-1, 2},
                 {10, 1}, {1, 10}, {-10, 1}, {17, 7}, {1000, 1}, {1, 1000}, {-1000, 1}};
    size_t count = 0;
    for (int side = 0; side < 2; side++)
        if (x->end[side] && !x->open[side] && x->end[side]->kind == TERM_NUMBER)
            values[count++] = x->end[side];
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        term value = qn_term_ratio(store, usual[i].numerator, usual[i].denominator);
        if (value != x->end[0] && value != x->end[1] && qn_domain_contains(x, value))
            values[count++] = value;
    }
    /* Then the points of a bisection towards either end. */
    interval hull;
    qn_interval_init(&hull);
    term ends[2][2] = {{x->end[0], x->end[1]}, {x->end[0], x->end[1]}};
    for (int step = 0; step < 6; step++) {
        qn_enclose_ends(&hull, ends[step % 2], 4 * PROBE_PREC);
        term value = qn_split_point(store, &hull, x->integer);
        if (!qn_domain_contains(x, value))
            break;
        ends[step % 2][1 - step % 2] = value;
        if (step != 1)
            values[count++] = value;
    }
    qn_interval_clear(&hull);
    return count;
}

outcome qn_goal_probe(prover *p, const goal *g, int *seen)
{
    variables x = qn_goal_variables(g);
    term choices[SLOT_COUNT][MAX_PROBE_VALUES], point[SLOT_COUNT] = {0};
    size_t counts[SLOT_COUNT];
    interval box[SLOT_COUNT];
    for (size_t i = 0; i < x.count; i++)
        if ((counts[i] = probe_values(choices[i], p->store, &x.at[i]->domain)) == 0)
            return OPEN;
    for (size_t i = 0; i < x.count; i++)
        qn_interval_init(&box[x.at[i]->slot]);

    g_autoptr(tape) program = qn_goal_tape(g, NULL, 0);
    size_t trials = x.count == 1 ? counts[0] : (g->depth ? 12 : 30) * x.count;
    outcome result = OPEN;
    guint64 state = 1;
    for (size_t trial = 0; trial < trials && result != FAILS && !prover_must_stop(p); trial++) {
        for (size_t i = 0; i < x.count; i++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            size_t choice = x.count == 1 ? trial : (state >> 33) % MIN(counts[i], 1 + trial / 2);
            int slot = x.at[i]->slot;
            point[slot] = choices[i][choice];
            qn_interval_set_fmpq(&box[slot], point[slot]->value, PROBE_PREC);
        }
        qn_tape_run(program, g->count - 1, box, x.slots, PROBE_PREC);
        int signs = qn_signs_of_interval(qn_tape_value(program, 0));
        if (seen && (signs & (signs - 1)) == 0 && qn_tape_is_smooth(program))
            *seen |= signs;
        /* Intervals cannot show that a term is zero, which is enough against f > 0. */
        outcome here = qn_goal_on_tape(g, program);
        if (here == FAILS || (here == OPEN && !(g->any[0].signs & SIGN_ZERO) && trial < 8))
            result = qn_goal_at(p, g, point) == FAILS ? FAILS : OPEN;
    }
    for (size_t i = 0; i < x.count; i++)
        qn_interval_clear(&box[x.at[i]->slot]);
    return result;
}
