/* Expanded and factored forms. */

#include "prove/canonical.h"

#include <flint/fmpz_mpoly_factor.h>

/* A round may leave sqrt(u)^2 or cos(u)^2, which the next multiplies out. */
#define MAX_ROUNDS 4

/* A denominator that is one monomial goes under each term, so that exp(x + 1/x) comes apart. */
static term quotient(term numerator, term denominator, bool distribute)
{
    if (!distribute || numerator->kind != TERM_ADD)
        return qn_term_div(numerator, denominator);
    collector sum;
    term reciprocal = qn_term_power_si(denominator, -1, 1);
    qn_sum_start(&sum, numerator->store);
    qn_sum_add(&sum, reciprocal, numerator->value);
    for (size_t i = 0; i < numerator->length; i++)
        qn_sum_add(&sum, qn_term_mul(numerator->parts[i].term, reciprocal),
                   numerator->parts[i].weight);
    return qn_sum_finish(&sum);
}

static term expand_once(term t)
{
    term prepared = qn_term_prepare(t);
    g_autoptr(ring) r = qn_ring_new(&prepared, 1);
    const fmpz_mpoly_q_struct *fraction = qn_ring_fraction(r, prepared);
    if (!fraction)
        return t;
    term expanded = quotient(qn_ring_term(r, &fraction->num), qn_ring_term(r, &fraction->den),
                             fraction->den.length == 1);
    return expanded->kind == TERM_INVALID ? t : expanded;
}

term qn_term_canonical(term t)
{
    GHashTable *cache = qn_store_cache(t->store, CACHE_CANONICAL);
    term result = t->length ? g_hash_table_lookup(cache, t) : t;
    if (result)
        return result;
    result = t;
    g_hash_table_insert(cache, (gpointer)t, (gpointer)t); /* in case preparing t comes back to it */
    for (int round = 0; round < MAX_ROUNDS; round++) {
        term previous = result;
        result = expand_once(result);
        if (result == previous || result->length == 0)
            break;
    }
    g_hash_table_insert(cache, (gpointer)t, (gpointer)result);
    return result;
}

static void append_factor(GArray *factors, term *content, term base, slong exponent)
{
    if (term_is(base, SIGN_NONPOSITIVE)) {
        base = qn_term_neg(base);
        *content = exponent % 2 ? qn_term_neg(*content) : *content;
    }
    g_array_append_val(factors, ((factor){base, exponent}));
}

static bool is_cheap_to_factor(const ring *r, const fmpz_mpoly_t p)
{
    return p->length <= 1000 && fmpz_mpoly_total_degree_si(p, r->ctx) <= 60 &&
           labs(fmpz_mpoly_max_bits(p)) <= 2000 && r->generators->len <= 24;
}

/* Appends the factors of p^sign. Of a large polynomial only the common monomial is taken out. */
static void append_factors(GArray *factors, term *content, const ring *r, const fmpz_mpoly_t p,
                           slong sign)
{
    fmpz_mpoly_t monomial, rest;
    fmpz_mpoly_factor_t parts;
    fmpz_mpoly_init(monomial, r->ctx);
    fmpz_mpoly_init(rest, r->ctx);
    fmpz_mpoly_factor_init(parts, r->ctx);
    fmpz_mpoly_term_content(monomial, p, r->ctx);
    fmpz_mpoly_divides(rest, p, monomial, r->ctx);
    for (guint i = 0; i < r->generators->len; i++) {
        slong exponent = fmpz_mpoly_degree_si(monomial, i, r->ctx);
        if (exponent > 0)
            append_factor(factors, content, qn_ring_power(r, i, 1), sign * exponent);
    }
    term number = qn_term_fmpz(r->store, monomial->coeffs);
    if (is_cheap_to_factor(r, rest) && fmpz_mpoly_factor(parts, rest, r->ctx)) {
        number = qn_term_mul(number, qn_term_fmpz(r->store, parts->constant));
        for (slong i = 0; i < parts->num; i++)
            append_factor(factors, content, qn_ring_term(r, parts->poly + i),
                          sign * fmpz_get_si(parts->exp + i));
    } else {
        append_factor(factors, content, qn_ring_term(r, rest), sign);
    }
    *content = qn_term_mul(*content, qn_term_power_si(number, sign, 1));
    fmpz_mpoly_clear(monomial, r->ctx);
    fmpz_mpoly_clear(rest, r->ctx);
    fmpz_mpoly_factor_clear(parts, r->ctx);
}

GArray *qn_term_factors(term *content, term t)
{
    term canonical = qn_term_canonical(t);
    g_autoptr(ring) r = qn_ring_new(&canonical, 1);
    const fmpz_mpoly_q_struct *fraction = qn_ring_fraction(r, canonical);
    if (!fraction)
        return NULL;
    GArray *factors = g_array_new(FALSE, FALSE, sizeof(factor));
    *content = qn_term_si(t->store, fraction->num.length > 0);
    if (fraction->num.length > 0) {
        append_factors(factors, content, r, &fraction->num, 1);
        append_factors(factors, content, r, &fraction->den, -1);
    }
    return factors;
}
