/* The verdict on a claim: rounds of growing effort over its obligations and goals. */

#include "prove/claim.h"

#define MAX_EFFORT 7
#define MAX_ENUMERATED 5000
/* Of an integer variable in the limits of a sum, fewer values than this are tried one by one. */
#define FEW_VALUES 200

void qn_proof_init(qn_proof *proof)
{
    *proof = (qn_proof){.verdict = QN_VERDICT_UNDECIDED};
}

void qn_proof_clear(qn_proof *proof)
{
    for (size_t i = 0; i < proof->witness_length; i++) {
        g_free(proof->witness[i].name);
        g_free(proof->witness[i].exact);
        fmpq_clear(proof->witness[i].rational);
        arb_clear(proof->witness[i].ball);
    }
    g_free(proof->witness);
    g_free(proof->reason);
    qn_proof_init(proof);
}

const char *qn_verdict_name(qn_verdict verdict)
{
    static const char *const names[] = {"proved", "refuted", "undecided"};
    return names[verdict];
}

void qn_attempt_init(attempt *a, const parsed_claim *c, qn_proof *proof, gint64 deadline)
{
    qn_proof_clear(proof);
    *a = (attempt){.claim = c, .proof = proof};
    qn_prover_init(&a->prover, qn_store_new(deadline));
    a->prover.confirm = qn_confirm_witness;
    a->prover.confirm_data = a;
}

void qn_attempt_clear(attempt *a)
{
    qn_prover_clear(&a->prover);
    qn_store_free(a->prover.store);
}

/* What is still to be shown: obligations, and then comparisons, whose fault is NULL. */
typedef struct {
    attempt *attempt;
    GArray *open;
    GArray *claims; /* the first goal of each instance */
    slong instances;
} agenda;

/* The bounded integer variable with the fewest values, of those that would be better as numbers. */
static int variable_to_enumerate(domain *values, const instance *at, size_t count)
{
    int best = -1;
    for (size_t i = 0; i < count && at->variables[i]; i++) {
        term value = at->variables[i];
        domain range = {{qn_bounding_integer(value, false), qn_bounding_integer(value, true)},
                        {false, false},
                        true};
        if ((at->wanted & value->slots & BIT(i)) && value->integer &&
            qn_domain_size(&range) < WORD_MAX &&
            (best < 0 || qn_domain_size(&range) < qn_domain_size(values))) {
            best = (int)i;
            *values = range;
        }
    }
    return best;
}

static void add_instance(agenda *todo, const instance *at)
{
    g_array_append_vals(todo->claims, at->goals->data, 1);
    g_array_prepend_vals(todo->open, at->obligations->data, at->obligations->len);
    for (guint i = 0; i < at->goals->len; i++)
        g_array_append_val(todo->open, ((obligation){g_array_index(at->goals, goal, i), NULL}));
}

static qn_status fill_agenda(agenda *todo, const setting *s, qn_error *err)
{
    const parsed_claim *c = todo->attempt->claim;
    instance at;
    domain values = {0};
    qn_status status = qn_claim_instantiate(&at, c, todo->attempt->prover.store, s, err);
    int slot = variable_to_enumerate(&values, &at, c->variable_count);
    slong size = slot < 0 ? WORD_MAX : qn_domain_size(&values);
    bool enumerate = size <= (status == QN_OK ? FEW_VALUES : MAX_ENUMERATED);
    if (status == QN_OK && at.empty && todo->instances == 0 && !todo->attempt->allows_empty)
        status = qn_fail(err, QN_BAD_INPUT, "the range of %.40s is empty", at.empty);
    else if (enumerate)
        status = QN_OK;
    else if (status == QN_OK)
        add_instance(todo, &at);
    qn_instance_clear(&at);
    if (++todo->instances > 4 * MAX_ENUMERATED)
        return qn_fail(err, QN_LIMIT, "more than %d cases of the integer variables",
                       4 * MAX_ENUMERATED);

    setting one = *s;
    for (slong i = 0; enumerate && i < size && status == QN_OK; i++) {
        one.value[slot] = qn_term_add_si(values.end[0], i);
        status = fill_agenda(todo, &one, err);
    }
    return status;
}

/* One round. What is proved leaves the agenda. */
static void work_through(agenda *todo)
{
    prover *p = &todo->attempt->prover;
    guint kept = 0;
    bool defined = true;
    for (guint i = 0; i < todo->open->len; i++) {
        obligation *o = &g_array_index(todo->open, obligation, i);
        o->goal.total = defined && !o->fault;
        if (prover_must_stop(p) || qn_goal_decide(p, &o->goal) != HOLDS) {
            defined &= !o->fault;
            g_array_index(todo->open, obligation, kept++) = *o;
        }
    }
    g_array_set_size(todo->open, kept);
}

static char *name_methods(unsigned used)
{
    static const char *const names[USED_COUNT] = {
        [USED_ALGEBRA] = "exact algebra",         [USED_ROOTS] = "exact root isolation",
        [USED_BISECTION] = "branch and bound",    [USED_EXPANSIONS] = "expansions with remainders",
        [USED_MONOTONY] = "signs of derivatives", [USED_CASES] = "cases",
        [USED_INDUCTION] = "induction",           [USED_Z3] = "Z3"};
    GString *text = g_string_new(used ? "by " : "by exact and interval arithmetic");
    for (int i = 0; i < USED_COUNT; i++) {
        if (!(used >> i & 1))
            continue;
        unsigned later = used >> (i + 1);
        g_string_append_printf(text, "%s%s", names[i],
                               !later                ? ""
                               : later & (later - 1) ? ", "
                                                     : " and ");
    }
    return g_string_free(text, FALSE);
}

static char *explain_doubt(const agenda *todo)
{
    const term_store *store = todo->attempt->prover.store;
    const char *fault = g_array_index(todo->open, obligation, 0).fault;
    const char *limit = qn_store_limit(store);
    g_autofree char *cause = g_strconcat(
        qn_store_seconds_left(store) <= 0 ? "the time ran out" : "every method was tried",
        limit ? "; " : NULL, limit, NULL);
    return fault ? g_strdup_printf("%s could not be ruled out (%s)", fault, cause)
                 : g_strdup_printf("neither a proof nor a counterexample was found (%s)", cause);
}

/* Whether a quick look shows that no point meets the assumptions of any comparison. */
static bool is_vacuous(prover *p, const GArray *claims)
{
    prover quick;
    qn_prover_init(&quick, p->store);
    quick.smt = p->smt;
    bool vacuous = claims->len > 0;
    for (guint i = 0; i < claims->len && vacuous; i++) {
        const goal *g = &g_array_index(claims, goal, i);
        goal unmet = {.count = g->count - 1, .depth = 1};
        for (size_t k = 1; k < g->count; k++)
            unmet.any[k - 1] = g->any[k];
        vacuous = unmet.count > 0 && qn_goal_decide(&quick, &unmet) == HOLDS;
    }
    p->smt = g_steal_pointer(&quick.smt);
    qn_prover_clear(&quick);
    return vacuous;
}

static void run_rounds(agenda *todo)
{
    prover *p = &todo->attempt->prover;
    qn_proof *proof = todo->attempt->proof;
    /* A point where the claim is false says more than one where it is undefined. */
    for (guint i = 0; todo->open->len && g_array_index(todo->open, obligation, 0).fault &&
                      i < todo->open->len && !prover_must_stop(p);
         i++)
        if (!g_array_index(todo->open, obligation, i).fault)
            qn_goal_probe(p, &g_array_index(todo->open, obligation, i).goal, NULL);
    for (p->starved = true;
         p->starved && todo->open->len && p->effort <= MAX_EFFORT && !prover_must_stop(p);
         p->effort++) {
        p->starved = false;
        work_through(todo);
    }
    if (p->refuted)
        return;
    proof->verdict = todo->open->len ? QN_VERDICT_UNDECIDED : QN_VERDICT_PROVED;
    if (todo->open->len)
        proof->reason = explain_doubt(todo);
    else if (!todo->attempt->allows_empty && is_vacuous(p, todo->claims))
        proof->reason = g_strdup("vacuously: no point meets the ranges and assumptions");
    else
        proof->reason = name_methods(p->used);
}

qn_status qn_attempt_decide(attempt *a, const setting *s, qn_error *err)
{
    g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(goal));
    agenda todo = {a, g_array_new(FALSE, FALSE, sizeof(obligation)), claims, 0};
    qn_error cause = {0};
    qn_status status = fill_agenda(&todo, s, &cause);
    if (status == QN_OK)
        run_rounds(&todo);
    g_array_unref(todo.open);
    if (status == QN_UNDECIDED)
        a->proof->reason = g_strdup(cause.message);
    else if (status != QN_OK)
        return qn_fail(err, status, "%s", cause.message);
    return QN_OK;
}

qn_status qn_prove(qn_proof *proof, const qn_claim *claim, const qn_prove_options *options,
                   qn_error *err)
{
    parsed_claim c;
    qn_status status = qn_claim_parse(&c, claim, NULL, options, err);
    if (status == QN_OK) {
        attempt a;
        qn_attempt_init(&a, &c, proof, qn_options_deadline(options));
        status = qn_attempt_decide(&a, &(setting){0}, err);
        qn_attempt_clear(&a);
    }
    qn_claim_clear(&c);
    return status;
}
