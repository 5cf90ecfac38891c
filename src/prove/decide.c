/* The order in which the methods are tried. */

#include "prove/goal.h"

#define MAX_NESTING 48
#define FUEL 2500

void qn_prover_init(prover *p, term_store *store)
{
    *p = (prover){.store = store, .fuel = FUEL, .settled = g_hash_table_new(NULL, NULL)};
}

void qn_prover_clear(prover *p)
{
    g_hash_table_unref(p->settled);
    qn_smt_free(p->smt);
}

/* Drops the assumptions that are plainly true, and says whether the goal is. */
static bool tidy(goal *g)
{
    size_t kept = 0;
    for (size_t i = 0; i < g->count; i++) {
        term f = g->any[i].f;
        int signs = f->slots ? f->signs : qn_constant_signs(f);
        if (f->kind != TERM_INVALID && !(signs & ~g->any[i].signs))
            return true;
        if (i == 0 || (signs & g->any[i].signs))
            g->any[kept++] = g->any[i];
    }
    g->count = kept;
    if (g->any[0].signs == SIGN_NEGATIVE || g->any[0].signs == SIGN_NONPOSITIVE)
        g->any[0] = (condition){qn_term_neg(g->any[0].f), qn_signs_negate(g->any[0].signs)};
    return false;
}

static outcome by_probing(prover *p, const goal *g, const variables *x)
{
    (void)x;
    return qn_goal_probe(p, g, NULL);
}

/* Assumptions are often there only to make the statement defined. */
static outcome by_dropping(prover *p, const goal *g, const variables *x)
{
    (void)x;
    return g->count > 1 && qn_prove_signs(p, g, g->any[0].f, g->any[0].signs) ? HOLDS : OPEN;
}

static outcome run_methods(prover *p, const goal *g)
{
    /* clang-format off */
    static method *const for_one[] = {
        by_probing, by_dropping, qn_by_roots, qn_by_empty_sums, qn_by_induction, qn_by_line,
        qn_by_factors, qn_by_renaming, qn_by_enumeration, qn_by_parity, qn_by_powers, qn_by_period,
        qn_by_branches, qn_by_monotony, qn_by_z3_exactly, qn_by_logarithms, qn_by_z3_loosely, NULL};
    static method *const for_several[] = {
        by_probing, qn_by_factors, by_dropping, qn_by_enumeration, qn_by_parity, qn_by_powers,
        qn_by_empty_sums, qn_by_induction, qn_by_scaling, qn_by_renaming, qn_by_reciprocal,
        qn_by_branches, qn_by_boxes, qn_by_z3_exactly, qn_by_monotony, qn_by_concavity,
        qn_by_minimum, qn_by_zero_lines, qn_by_logarithms, qn_by_peeling, qn_by_period,
        qn_by_z3_loosely, NULL};
    /* clang-format on */
    variables x = qn_goal_variables(g);
    if (x.count == 0)
        return qn_goal_at(p, g, NULL);
    outcome result = OPEN;
    p->nesting++;
    for (method *const *m = x.count == 1 ? for_one : for_several; *m && result == OPEN; m++) {
        if (!prover_spend(p, g, 1) || p->nesting > MAX_NESTING)
            break;
        /* So that one method's fruitless guesses cannot keep the next from its turn. */
        if (g->depth == 0)
            p->fuel = prover_budget(p, FUEL, 3);
        unsigned used = p->used;
        result = (*m)(p, g, &x);
        if (result != HOLDS)
            p->used = used;
    }
    p->nesting--;
    return p->refuted ? FAILS : result;
}

/* A record of `settled`: for the outcome OPEN, also how hard the goal was tried. */
static int record_of(const prover *p, const goal *g, outcome result)
{
    return result == OPEN ? OPEN + 1 + 64 * p->effort + MAX(0, 32 - g->depth) : (int)result + 1;
}

outcome qn_goal_decide(prover *p, const goal *original)
{
    goal g = *original;
    if (tidy(&g))
        return HOLDS;
    for (size_t i = 0; i < g.count; i++)
        if (g.any[i].f->kind == TERM_INVALID)
            return OPEN;
    if (g.depth > 3 + p->effort) {
        p->starved = true;
        return OPEN;
    }
    if (g.count > 1)
        return run_methods(p, &g);

    /* Terms are aligned, which leaves the low bits of the address for the signs. */
    gpointer key = (char *)g.any[0].f + g.any[0].signs;
    int record = GPOINTER_TO_INT(g_hash_table_lookup(p->settled, key));
    if (record == HOLDS + 1 || (record == FAILS + 1 && !g.faithful))
        return (outcome)(record - 1);
    if (record >= record_of(p, &g, OPEN) && !g.faithful)
        return OPEN;
    outcome result = run_methods(p, &g);
    if (result != OPEN || p->fuel > 0)
        g_hash_table_insert(p->settled, key, GINT_TO_POINTER(record_of(p, &g, result)));
    return result;
}

bool qn_prove_signs(prover *p, const goal *g, term f, int signs)
{
    goal lemma = qn_goal_lemma(g, f, signs);
    return qn_goal_decide(p, &lemma) == HOLDS;
}
