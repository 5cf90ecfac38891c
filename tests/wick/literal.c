#include "wick/literal.h"

#include "harness.h"

#include <quench/gaussian.h>

void literal_init(literal_model *model, unsigned n, unsigned q)
{
    *model = (literal_model){.n = n, .q = q};
    for (unsigned sites = 0; sites < 1U << n; sites++)
        if ((unsigned)__builtin_popcount(sites) == q)
            model->terms[model->count++] = sites;
    fmpq_mpoly_ctx_init(model->ring, model->count + 1, ORD_LEX);
    model->known = g_new0(fmpq_mpoly_struct *, (LITERAL_MAX_POWER + 1U) << n);
}

void literal_clear(literal_model *model)
{
    for (unsigned i = 0; i < (LITERAL_MAX_POWER + 1U) << model->n; i++) {
        if (model->known[i])
            fmpq_mpoly_clear(model->known[i], model->ring);
        g_free(model->known[i]);
    }
    g_free(model->known);
    fmpq_mpoly_ctx_clear(model->ring);
}

int literal_sign(unsigned a, unsigned b)
{
    int swaps = 0;
    for (; a >>= 1;)
        swaps += __builtin_popcount(a & b);
    return swaps % 2 ? -1 : 1;
}

slong literal_variable(const literal_model *model, unsigned sites)
{
    slong i = 0;
    while (model->terms[i] != sites)
        i++;
    return i;
}

const fmpq_mpoly_struct *literal_component(literal_model *model, unsigned power, unsigned sites)
{
    fmpq_mpoly_struct **slot = &model->known[power << model->n | sites];
    if (*slot)
        return *slot;
    *slot = g_new(fmpq_mpoly_struct, 1);
    fmpq_mpoly_init(*slot, model->ring);
    fmpq_mpoly_set_ui(*slot, power == 0 && sites == 0, model->ring);
    fmpq_mpoly_t term;
    fmpq_mpoly_init(term, model->ring);
    for (slong j = 0; j < model->count && power > 0; j++) {
        const unsigned rest = sites ^ model->terms[j];
        fmpq_mpoly_gen(term, j, model->ring);
        fmpq_mpoly_scalar_mul_si(term, term, literal_sign(rest, model->terms[j]), model->ring);
        fmpq_mpoly_mul(term, term, literal_component(model, power - 1, rest), model->ring);
        fmpq_mpoly_add(*slot, *slot, term, model->ring);
    }
    fmpq_mpoly_clear(term, model->ring);
    return *slot;
}

void literal_add_mean(fmpq_poly_t sum, slong factor, const fmpq_mpoly_t f, const fmpq_mpoly_t g,
                      const literal_model *model)
{
    fmpq_mpoly_t mean;
    fmpq_t coefficient, before;
    fmpq_mpoly_init(mean, model->ring);
    fmpq_init(coefficient);
    fmpq_init(before);
    ASSERT_OK(qn_gaussian_mean_of_product(mean, f, g, model->count, NULL, model->ring, &err));
    for (slong i = 0; i < fmpq_mpoly_length(mean, model->ring); i++) {
        const slong k = fmpq_mpoly_get_term_var_exp_si(mean, i, model->count, model->ring);
        fmpq_mpoly_get_term_coeff_fmpq(coefficient, mean, i, model->ring);
        fmpq_mul_si(coefficient, coefficient, factor);
        fmpq_poly_get_coeff_fmpq(before, sum, k);
        fmpq_add(coefficient, coefficient, before);
        fmpq_poly_set_coeff_fmpq(sum, k, coefficient);
    }
    fmpq_clear(before);
    fmpq_clear(coefficient);
    fmpq_mpoly_clear(mean, model->ring);
}

/* ---- Series in z, as arrays of their coefficients ---- */

typedef struct {
    fmpq_mpoly_t at[LITERAL_MAX_POWER + 1];
} series;

/* Tr[psi_sites exp(-z X)] = sum_t (-z)^t Tr[psi_sites X^t] / t! */
static void series_init_trace(series *f, literal_model *model, unsigned sites, unsigned length)
{
    slong divisor = 1;
    for (unsigned t = 0; t <= LITERAL_MAX_POWER; t++, divisor *= -(slong)t) {
        fmpq_mpoly_init(f->at[t], model->ring);
        if (t < length)
            fmpq_mpoly_scalar_div_si(f->at[t], literal_component(model, t, sites), divisor,
                                     model->ring);
    }
}

static void series_clear(series *f, const literal_model *model)
{
    for (unsigned t = 0; t <= LITERAL_MAX_POWER; t++)
        fmpq_mpoly_clear(f->at[t], model->ring);
}

/* f->at[t] -= the sum over j < t of f->at[j] g->at[t - j] */
static void subtract_products(series *f, unsigned t, const series *g, const literal_model *model)
{
    fmpq_mpoly_t term;
    fmpq_mpoly_init(term, model->ring);
    for (unsigned j = 0; j < t; j++) {
        fmpq_mpoly_mul(term, f->at[j], g->at[t - j], model->ring);
        fmpq_mpoly_sub(f->at[t], f->at[t], term, model->ring);
    }
    fmpq_mpoly_clear(term, model->ring);
}

/* f = f / g, where g starts with 1. */
static void series_divide(series *f, const series *g, unsigned length, const literal_model *model)
{
    for (unsigned t = 1; t < length; t++)
        subtract_products(f, t, g, model);
}

/* f = (f / Z_ann) (2 - Z / Z_ann), where Z / Z_ann starts with 1. */
static void apply_definition_5(series *f, series *z, unsigned length, literal_model *model)
{
    series annealed;
    series_init_trace(&annealed, model, 0, 0);
    for (unsigned t = 0; t < length; t++)
        ASSERT_OK(
            qn_gaussian_mean(annealed.at[t], z->at[t], model->count, NULL, model->ring, &err));
    series_divide(f, &annealed, length, model);
    series_divide(z, &annealed, length, model);
    for (unsigned t = length - 1; t > 0; t--)
        subtract_products(f, t, z, model);
    series_clear(&annealed, model);
}

void literal_proxy(fmpq_mpoly_t v, literal_model *model, unsigned quartet, unsigned order,
                   qn_proxy proxy)
{
    const unsigned length = order + 2;
    series top, z;
    series_init_trace(&top, model, quartet, length);
    series_init_trace(&z, model, 0, length - 1); /* `top` has no constant term */
    if (proxy == QN_PROXY_PAPER)
        apply_definition_5(&top, &z, length, model);
    else
        series_divide(&top, &z, length, model);

    fmpq_mpoly_t variable;
    fmpq_mpoly_init(variable, model->ring);
    fmpq_mpoly_gen(variable, model->count, model->ring);
    fmpq_mpoly_zero(v, model->ring);
    for (unsigned t = length - 1; t > 0; t--) {
        fmpq_mpoly_mul(v, v, variable, model->ring);
        fmpq_mpoly_sub(v, v, top.at[t], model->ring);
    }
    fmpq_mpoly_clear(variable, model->ring);
    series_clear(&top, model);
    series_clear(&z, model);
}
