/* Counterexamples. The claim is lowered again with numbers for its variables, so that nothing that
   the search did or assumed has any part in a refutation. */

#include "prove/claim.h"

#include <quench/number.h>

#define BALL_PREC (4 * QN_PROVE_MAX_DIGITS + TERM_PREC)
#define REASON_DIGITS 6

static bool certainly(const condition *c, bool holds)
{
    int signs = holds ? c->signs : SIGN_ANY & ~c->signs;
    return c->f->kind != TERM_INVALID && !c->f->slots && !(qn_constant_signs(c->f) & ~signs);
}

/* Whether every assumption of the goal is certainly met. */
static bool applies(const goal *g)
{
    for (size_t i = 1; i < g->count; i++)
        if (!certainly(&g->any[i], false))
            return false;
    return true;
}

static void set_ball(arb_t ball, term t)
{
    interval value;
    qn_interval_init(&value);
    for (slong prec = BALL_PREC; prec < 64 * BALL_PREC; prec *= 4) {
        qn_term_enclose(&value, t, prec + TERM_PREC);
        qn_interval_get_arb(ball, &value, prec + TERM_PREC);
        if (arb_rel_accuracy_bits(ball) >= BALL_PREC || term_has(t, TERM_SERIES))
            break;
    }
    qn_interval_clear(&value);
}

static char *describe_difference(const instance *at, guint index)
{
    term difference = g_array_index(at->goals, goal, index).any[0].f;
    int signs = qn_constant_signs(difference);
    g_autofree char *place =
        at->goals->len > 1 ? g_strdup_printf("in comparison %u, ", index + 1) : g_strdup("");
    if (signs == SIGN_ZERO)
        return g_strdup_printf("%sthe two sides are equal", place);

    qn_number size = {0};
    arb_t ball;
    arb_init(ball);
    set_ball(ball, difference);
    arb_abs(ball, ball);
    bool writable =
        arb_is_finite(ball) && labs(arf_abs_bound_lt_2exp_si(arb_midref(ball))) < 1000000;
    for (slong digits = REASON_DIGITS; writable && digits > 0 && !size.decimal; digits--)
        qn_number_set_arb(&size, ball, digits);
    char *text = g_strdup_printf(
        "%sthe left side is %s%s%s", place, signs & SIGN_POSITIVE ? "larger" : "smaller",
        size.decimal ? " by about " : "", size.decimal ? size.decimal : "");
    qn_number_clear(&size);
    arb_clear(ball);
    return text;
}

/* What goes wrong at the point, or NULL if nothing certainly does. */
static char *find_fault(const instance *at, bool *undefined)
{
    *undefined = true;
    for (guint i = 0; i < at->obligations->len; i++) {
        const obligation *o = &g_array_index(at->obligations, obligation, i);
        variables indices = qn_goal_variables(&o->goal);
        if (indices.count == 0 && applies(&o->goal) && certainly(&o->goal.any[0], false))
            return g_strdup_printf("undefined: %s", o->fault);
        prover quick;
        qn_prover_init(&quick, o->goal.any[0].f->store);
        goal plain = o->goal;
        plain.faithful = false;
        bool defined = qn_goal_decide(&quick, &plain) == HOLDS;
        qn_prover_clear(&quick);
        if (!defined)
            return NULL;
    }
    *undefined = false;
    for (guint i = 0; i < at->goals->len; i++) {
        const goal *g = &g_array_index(at->goals, goal, i);
        if (applies(g) && certainly(&g->any[0], false))
            return describe_difference(at, i);
    }
    return NULL;
}

static void keep_witness(attempt *a, const term *point, char **texts)
{
    qn_proof *proof = a->proof;
    proof->verdict = QN_VERDICT_REFUTED;
    proof->witness_length = a->claim->variable_count;
    proof->witness = g_new0(qn_coordinate, proof->witness_length);
    for (size_t i = 0; i < proof->witness_length; i++) {
        qn_coordinate *x = &proof->witness[i];
        a->witness[i] = point[i];
        x->name = g_strdup(a->claim->variables[i].name);
        x->exact = g_steal_pointer(&texts[i]);
        x->is_rational = point[i]->kind == TERM_NUMBER;
        fmpq_init(x->rational);
        arb_init(x->ball);
        if (x->is_rational)
            fmpq_set(x->rational, point[i]->value);
        set_ball(x->ball, point[i]);
    }
}

/* An obligation of one range says nothing of the later ranges, so a point may be outside them. */
static bool lies_in_ranges(const instance *at, bool undefined)
{
    const goal *g = &g_array_index(at->goals, goal, 0);
    for (size_t i = 1; i < g->count && undefined; i++)
        if (certainly(&g->any[i], true))
            return false;
    return true;
}

bool qn_confirm_witness(const term *point, void *data)
{
    attempt *a = data;
    setting values = {0};
    char *texts[CLAIM_SLOTS] = {0};
    bool confirmed = true, undefined = false;
    for (size_t i = 0; i < a->claim->variable_count && confirmed; i++) {
        values.value[i] = point[i];
        confirmed = !point[i]->slots && (texts[i] = qn_constant_string(point[i]));
    }
    if (confirmed) {
        instance at;
        g_autofree char *fault = NULL;
        if (qn_claim_instantiate(&at, a->claim, a->prover.store, &values, NULL) == QN_OK)
            fault = find_fault(&at, &undefined);
        confirmed = fault && lies_in_ranges(&at, undefined);
        qn_instance_clear(&at);
        if (confirmed) {
            a->proof->reason = g_steal_pointer(&fault);
            a->proof->undefined = undefined;
            keep_witness(a, point, texts);
        }
    }
    for (size_t i = 0; i < CLAIM_SLOTS; i++)
        g_free(texts[i]);
    return confirmed;
}
