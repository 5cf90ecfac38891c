/* Every term of the shipped tables at n = 6, and m11 at n = 4, from Definition 5 in the rotated
   frame. There V has a component for each of x, y and z, and chi is 1 on the three of them. */
#include "wick/dual.h"

#include <quench/calibration.h>

enum { TERMS = QN_CALIBRATION_MAX_ORDER + 3 };

/* A power series in z. */
typedef fmpq_mpoly_t series[TERMS];

static void series_init(series s, const dual_model *model)
{
    for (int i = 0; i < TERMS; i++)
        fmpq_mpoly_init(s[i], model->ring);
}

static void series_clear(series s, const dual_model *model)
{
    for (int i = 0; i < TERMS; i++)
        fmpq_mpoly_clear(s[i], model->ring);
}

/* s -= a * b, without the first `skip` terms of a. */
static void subtract_product(series s, series a, series b, int skip, const dual_model *model)
{
    fmpq_mpoly_t term;
    fmpq_mpoly_init(term, model->ring);
    for (int i = 0; i < TERMS; i++) {
        for (int j = skip; j <= i; j++) {
            fmpq_mpoly_mul(term, a[j], b[i - j], model->ring);
            fmpq_mpoly_sub(s[i], s[i], term, model->ring);
        }
    }
    fmpq_mpoly_clear(term, model->ring);
}

/* The divisor starts with 1. */
static void divide(series s, series divisor, const dual_model *model)
{
    subtract_product(s, divisor, s, 1, model);
}

static void partition_functions(series z, series annealed, const dual_model *model)
{
    fmpq_t mean;
    fmpq_init(mean);
    for (slong t = 0; t < TERMS; t++) {
        dual_trace(z[t], model, (ulong)t);
        for (slong factor = 1; factor <= t; factor++)
            fmpq_mpoly_scalar_div_si(z[t], z[t], -factor, model->ring);
        dual_mean(mean, model, z[t]);
        fmpq_mpoly_set_fmpq(annealed[t], mean, model->ring);
    }
    fmpq_clear(mean);
}

/* z^2 V: dZ / Z, or (2 - R) dR with R = Z / Z_ann. */
static void proxy_component(series v, slong variable, qn_proxy proxy, const dual_model *model)
{
    series z;
    series annealed;
    series slope;
    series_init(z, model);
    series_init(annealed, model);
    series_init(slope, model);
    partition_functions(z, annealed, model);
    if (proxy == QN_PROXY_PAPER)
        divide(z, annealed, model);
    for (int t = 0; t < TERMS; t++) {
        fmpq_mpoly_derivative(slope[t], z[t], variable, model->ring);
        fmpq_mpoly_scalar_mul_si(v[t], slope[t], proxy == QN_PROXY_PAPER ? 2 : 1, model->ring);
    }
    if (proxy == QN_PROXY_PAPER)
        subtract_product(v, z, slope, 0, model);
    else
        divide(v, z, model);
    series_clear(z, model);
    series_clear(annealed, model);
    series_clear(slope, model);
}

/* Summed over the 15 quartets, an entry is invariant, and so three times the mean of a monomial
   times one or two components of V. All but m11 are also summed over N2 = 3 pairs. */
static const struct {
    int coupling[2]; /* -1 for none */
    slong divisor;
} entries[QN_ENTRY_COUNT] = {[QN_ENTRY_M11] = {{0, -1}, 5},
                             [QN_ENTRY_R21] = {{1, 2}, 15},
                             [QN_ENTRY_R12] = {{2, -1}, 15},
                             [QN_ENTRY_M22] = {{0, 1}, 15}};

static void check_term(const qn_calibration_table *table, int entry, ulong k1, ulong k2, series *v,
                       const dual_model *model)
{
    fmpq_mpoly_t product;
    fmpq_mpoly_t coupling;
    fmpq_mpoly_init(product, model->ring);
    fmpq_mpoly_init(coupling, model->ring);
    if (entry == QN_ENTRY_R12 || entry == QN_ENTRY_M22)
        fmpq_mpoly_mul(product, v[0][k1 + 2], v[1][k2 + 2], model->ring);
    else if (k2 == 0)
        fmpq_mpoly_set(product, v[0][k1 + 2], model->ring);
    for (int i = 0; i < 2 && entries[entry].coupling[i] >= 0; i++) {
        fmpq_mpoly_gen(coupling, entries[entry].coupling[i], model->ring);
        fmpq_mpoly_mul(product, product, coupling, model->ring);
    }
    fmpq_mpoly_scalar_div_si(product, product, model->n == 6 ? entries[entry].divisor : 1,
                             model->ring);
    fmpq_t mean;
    fmpq_init(mean);
    dual_mean(mean, model, product);
    ASSERT(takes_value(table->term[entry][k1][k2], model->n, mean), "entry %d, orders %lu and %lu",
           entry, k1, k2);
    fmpq_clear(mean);
    fmpq_mpoly_clear(product, model->ring);
    fmpq_mpoly_clear(coupling, model->ring);
}

TEST_LOOP(shipped_tables_match_the_solved_models, 4)
{
    qn_proxy proxy = _i % 2 ? QN_PROXY_TAYLOR : QN_PROXY_PAPER;
    qn_calibration_table table;
    qn_calibration_table_init(&table);
    ASSERT_OK(qn_calibration_table_load(&table, proxy, NULL, &err));
    ck_assert_uint_ge(table.order, 7);

    dual_model model;
    dual_init(&model, _i / 2 ? 6 : 4);
    series v[2];
    for (slong i = 0; i < 2; i++) {
        series_init(v[i], &model);
        proxy_component(v[i], i, proxy, &model);
    }
    /* At n = 4 there are no pairs A, B. */
    for (int entry = 0; entry < (model.n == 6 ? QN_ENTRY_COUNT : 1); entry++)
        for (ulong k1 = 0; k1 <= table.order; k1++)
            for (ulong k2 = 0; k2 <= table.order; k2++)
                check_term(&table, entry, k1, k2, v, &model);

    series_clear(v[0], &model);
    series_clear(v[1], &model);
    dual_clear(&model);
    qn_calibration_table_clear(&table);
}
