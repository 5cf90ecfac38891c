/* Substitution, differentiation and traversal. Terms share their parts, so each walk remembers
   where it has been. */

#include "prove/term.h"

term qn_term_map_parts(term t, term (*map)(term, void *), void *data)
{
    collector c;
    switch (t->kind) {
    case TERM_ADD:
        qn_sum_start(&c, t->store);
        fmpq_set(c.number, t->value);
        for (size_t i = 0; i < t->length; i++)
            qn_sum_add(&c, map(t->parts[i].term, data), t->parts[i].weight);
        return qn_sum_finish(&c);
    case TERM_MUL:
        qn_product_start(&c, t->store);
        for (size_t i = 0; i < t->length; i++)
            qn_product_mul(&c, map(t->parts[i].term, data), t->parts[i].weight);
        return qn_product_finish(&c);
    case TERM_POW: {
        term base = map(term_operand(t, 0), data);
        return qn_term_pow(base, map(term_operand(t, 1), data));
    }
    case TERM_SUM:
    case TERM_SERIES: {
        term first = map(term_operand(t, 1), data);
        term last = t->kind == TERM_SUM ? map(term_operand(t, 2), data) : NULL;
        return qn_term_sum(term_operand(t, 0), first, last,
                           map(term_operand(t, t->length - 1), data));
    }
    default:
        return t->length ? qn_term_apply(t, map(term_operand(t, 0), data)) : t;
    }
}

typedef struct {
    GHashTable *done;
    int slot; /* of the variable to replace or to differentiate by, or -1 */
    term value;
} walk;

static term remember(walk *w, term t, term result)
{
    g_hash_table_insert(w->done, (gpointer)t, (gpointer)result);
    return result;
}

static term substitute(term t, void *data)
{
    walk *w = data;
    if (w->slot >= 0 && !term_uses(t, w->slot))
        return t;
    if (w->slot >= 0 && t->kind == TERM_VARIABLE)
        return w->value;
    term known = g_hash_table_lookup(w->done, t);
    return known ? known : remember(w, t, qn_term_map_parts(t, substitute, w));
}

term qn_term_substitute(term t, int slot, term value)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    return substitute(t, &(walk){done, slot, value});
}

term qn_term_replace(term t, term old, term new)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    walk w = {done, -1, NULL};
    remember(&w, old, new);
    return substitute(t, &w);
}

/* f'(u), for t = f(u). */
static term outer_derivative(term t)
{
    term u = term_operand(t, 0);
    term_store *store = t->store;
    switch (t->kind) {
    case TERM_EXP:
        return t;
    case TERM_LOG:
        return qn_term_power_si(u, -1, 1);
    case TERM_SIN:
        return qn_term_cos(u);
    case TERM_COS:
        return qn_term_neg(qn_term_sin(u));
    case TERM_ATAN:
        return qn_term_power_si(qn_term_add_si(qn_term_mul(u, u), 1), -1, 1);
    case TERM_ERFC:
        return qn_term_mul(qn_term_exp(qn_term_neg(qn_term_mul(u, u))),
                           qn_term_scale_si(qn_term_power_si(qn_term_pi(store), -1, 2), -2, 1));
    case TERM_RGAMMA:
        return qn_term_node(store, TERM_RGAMMA,
                            qn_term_add_si(qn_term_number(store, t->value), 1)->value, t->parts, 1);
    case TERM_ABS:
        return qn_term_div(u, t);
    default:
        return qn_term_invalid(store);
    }
}

static term derive(term t, walk *w);

static term derive_sum_or_product(term t, walk *w)
{
    collector sum;
    qn_sum_start(&sum, t->store);
    for (size_t i = 0; i < t->length; i++) {
        term part = t->parts[i].term;
        if (!term_uses(part, w->slot))
            continue;
        if (t->kind == TERM_MUL && qn_store_is_spent(t->store)) {
            qn_sum_add(&sum, qn_term_invalid(t->store), NULL);
            break;
        }
        term slope = derive(part, w);
        qn_sum_add(&sum, t->kind == TERM_MUL ? qn_term_mul(qn_term_div(t, part), slope) : slope,
                   t->parts[i].weight);
    }
    return qn_sum_finish(&sum);
}

static term derive(term t, walk *w)
{
    if (t->kind == TERM_INVALID)
        return t;
    if (!term_uses(t, w->slot) || t->kind == TERM_VARIABLE)
        return qn_term_si(t->store, term_uses(t, w->slot));
    term known = g_hash_table_lookup(w->done, t);
    if (known)
        return known;
    if (t->kind == TERM_ADD || t->kind == TERM_MUL)
        return remember(w, t, derive_sum_or_product(t, w));
    if (t->kind == TERM_POW) {
        term logarithm = qn_term_mul(term_operand(t, 1), qn_term_log(term_operand(t, 0)));
        return remember(w, t, qn_term_mul(t, derive(logarithm, w)));
    }
    return remember(w, t, qn_term_mul(outer_derivative(t), derive(term_operand(t, 0), w)));
}

term qn_term_derivative(term t, int slot)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    return derive(t, &(walk){done, slot, NULL});
}

static void gather(term t, GHashTable *seen, GPtrArray *order)
{
    if (!g_hash_table_add(seen, (gpointer)t))
        return;
    bool binds = t->kind == TERM_SUM || t->kind == TERM_SERIES;
    for (size_t i = binds; i < t->length - binds; i++)
        gather(t->parts[i].term, seen, order);
    g_ptr_array_add(order, (gpointer)t);
}

GPtrArray *qn_term_subterms(const term *roots, size_t count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *order = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        gather(roots[i], seen, order);
    return order;
}

static slong degree_of(term t, int slot, GHashTable *known)
{
    if (!term_uses(t, slot) || t->kind == TERM_VARIABLE)
        return term_uses(t, slot);
    if (t->kind != TERM_ADD && t->kind != TERM_MUL)
        return -1;
    slong degree = GPOINTER_TO_INT(g_hash_table_lookup(known, t));
    for (size_t i = degree ? t->length : 0; i < t->length; i++) {
        const fmpq *weight = t->parts[i].weight;
        slong part = degree_of(t->parts[i].term, slot, known);
        if (part < 0)
            return -1;
        if (t->kind == TERM_ADD || part == 0)
            degree = MAX(degree, part);
        else if (qn_is_whole(weight) && fmpq_sgn(weight) > 0 && fmpq_cmp_si(weight, 10000) <= 0)
            degree += part * fmpz_get_si(fmpq_numref(weight));
        else
            return -1;
        if (degree > 10000)
            return -1;
    }
    g_hash_table_insert(known, (gpointer)t, GINT_TO_POINTER((int)degree));
    return degree;
}

slong qn_term_degree(term t, int slot)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    return degree_of(t, slot, known);
}

int qn_smooth_signs(const fmpq_t exponent)
{
    return !qn_is_whole(exponent)   ? SIGN_POSITIVE
           : fmpq_sgn(exponent) < 0 ? SIGN_NONZERO
                                    : SIGN_ANY;
}

static bool is_plainly(term t, int signs, void *data)
{
    (void)data;
    return term_is(t, signs);
}

bool qn_term_is_total(term t, sign_test *test, void *data)
{
    test = test ? test : is_plainly;
    g_autoptr(GPtrArray) subterms = qn_term_subterms(&t, 1);
    bool total = !(t->kinds & (BIT(TERM_POW) | BIT(TERM_SUM) | BIT(TERM_INVALID)));
    for (guint i = 0; i < subterms->len && total; i++) {
        term u = subterms->pdata[i];
        total = u->kind != TERM_LOG || test(term_operand(u, 0), SIGN_POSITIVE, data);
        for (size_t j = 0; u->kind == TERM_MUL && j < u->length && total; j++)
            total = test(u->parts[j].term, qn_smooth_signs(u->parts[j].weight), data);
    }
    return total;
}

term qn_term_find(term t, term_kind kind, guint32 slots)
{
    if (!term_has(t, kind) || !(t->slots & slots))
        return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (gpointer)t);
    for (guint next = 0; next < pending->len; next++) {
        term u = pending->pdata[next];
        if (u->kind == kind && (u->slots & slots))
            return u;
        for (size_t i = 0; i < u->length; i++)
            if (term_has(u->parts[i].term, kind) &&
                g_hash_table_add(seen, (gpointer)u->parts[i].term))
                g_ptr_array_add(pending, (gpointer)u->parts[i].term);
    }
    return NULL;
}

term qn_term_solve(term t, term value, int slot)
{
    if (t->kind == TERM_VARIABLE)
        return value;
    const term_part *inner = NULL;
    for (size_t i = 0; i < t->length; i++) {
        if (!term_uses(t->parts[i].term, slot))
            continue;
        if (inner)
            return NULL;
        inner = &t->parts[i];
    }
    if (!inner)
        return NULL;
    term weight = qn_term_number(t->store, inner->weight);
    if (t->kind == TERM_ADD)
        value = qn_term_div(qn_term_sub(value, qn_term_sub(t, qn_term_mul(weight, inner->term))),
                            weight);
    else if (t->kind == TERM_MUL)
        value = qn_term_pow(qn_term_div(value, qn_term_div(t, qn_term_pow(inner->term, weight))),
                            qn_term_power_si(weight, -1, 1));
    else if (t->kind == TERM_EXP || t->kind == TERM_LOG)
        value = t->kind == TERM_EXP ? qn_term_log(value) : qn_term_exp(value);
    else if (t->kind == TERM_ATAN)
        value = qn_term_div(qn_term_sin(value), qn_term_cos(value));
    else
        return NULL;
    return qn_term_solve(inner->term, value, slot);
}
