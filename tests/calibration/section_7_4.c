/* The shipped tables and `expand` against the paper's own procedure. */
#include "harness.h"
#include "wick/literal.h"

#include <quench/expand.h>

#define QUARTET 0xFU

typedef struct {
    unsigned n, order;
    unsigned pairs; /* how many of the N2 equal terms of Phi_2(V) are worked out */
} point;

static const point points[] = {{6, 0, 3}, {6, 1, 3}, {6, 2, 3},  {6, 3, 3}, {6, 4, 3}, {6, 5, 3},
                               {6, 6, 1}, {6, 7, 1}, {8, 2, 18}, {8, 3, 1}, {10, 2, 1}};

/* chi(I; A, I xor A) if A is the first of such a pair of quartets, else 0. */
static int pair_sign(unsigned a)
{
    const unsigned b = a ^ QUARTET;
    return __builtin_popcount(b) == 4 && a < b ? literal_sign(a, b) : 0;
}

/* sqrt(N2) Phi_2(g)_I */
static void quadratic_form(fmpq_mpoly_t form, const literal_model *model)
{
    fmpq_mpoly_t a, b;
    fmpq_mpoly_init(a, model->ring);
    fmpq_mpoly_init(b, model->ring);
    for (slong i = 0; i < model->count; i++)
        if (pair_sign(model->terms[i])) {
            fmpq_mpoly_gen(a, i, model->ring);
            fmpq_mpoly_gen(b, literal_variable(model, model->terms[i] ^ QUARTET), model->ring);
            fmpq_mpoly_mul(a, a, b, model->ring);
            fmpq_mpoly_scalar_mul_si(a, a, pair_sign(model->terms[i]), model->ring);
            fmpq_mpoly_add(form, form, a, model->ring);
        }
    fmpq_mpoly_clear(a, model->ring);
    fmpq_mpoly_clear(b, model->ring);
}

/* m_ij = E[Phi_i(g)_I Phi_j(V)_I], as polynomials in z, with sqrt(N2) taken out of m12 and m21. */
static void literal_entries(fmpq_poly_t entries[QN_ENTRY_COUNT], point at, qn_proxy proxy)
{
    literal_model model;
    literal_init(&model, at.n, 4);
    fmpq_mpoly_t linear, quadratic, v, w, product;
    fmpq_mpoly_struct *all[] = {linear, quadratic, v, w, product};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        fmpq_mpoly_init(all[i], model.ring);
    fmpq_mpoly_gen(linear, literal_variable(&model, QUARTET), model.ring);
    quadratic_form(quadratic, &model);

    literal_proxy(v, &model, QUARTET, at.order, proxy);
    literal_add_mean(entries[QN_ENTRY_M11], 1, linear, v, &model);
    literal_add_mean(entries[QN_ENTRY_R21], 1, quadratic, v, &model);
    fmpq_poly_scalar_div_ui(entries[QN_ENTRY_R21], entries[QN_ENTRY_R21],
                            3 * (at.n - 4) * (at.n - 5) / 2);
    for (unsigned i = 0, done = 0; done < at.pairs; i++) {
        const int sign = pair_sign(model.terms[i]);
        if (sign == 0)
            continue;
        literal_proxy(v, &model, model.terms[i], at.order, proxy);
        literal_proxy(w, &model, model.terms[i] ^ QUARTET, at.order, proxy);
        fmpq_mpoly_mul(product, linear, v, model.ring);
        literal_add_mean(entries[QN_ENTRY_R12], sign, product, w, &model);
        fmpq_mpoly_mul(product, quadratic, v, model.ring);
        literal_add_mean(entries[QN_ENTRY_M22], sign, product, w, &model);
        done++;
    }
    fmpq_poly_scalar_div_ui(entries[QN_ENTRY_R12], entries[QN_ENTRY_R12], at.pairs);
    fmpq_poly_scalar_div_ui(entries[QN_ENTRY_M22], entries[QN_ENTRY_M22], at.pairs);
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        fmpq_mpoly_clear(all[i], model.ring);
    literal_clear(&model);
}

static void subtract_table(fmpq_poly_t entry, const qn_calibration_table *table, int which,
                           point at)
{
    const fmpz n = at.n;
    fmpq_t value;
    fmpq_poly_t term;
    fmpq_init(value);
    fmpq_poly_init(term);
    for (unsigned k1 = 0; k1 <= at.order; k1++)
        for (unsigned k2 = 0; k2 <= at.order; k2++) {
            fmpq_poly_evaluate_fmpz(value, table->term[which][k1][k2], &n);
            fmpq_poly_set_fmpq(term, value);
            fmpq_poly_shift_left(term, term, k1 + k2);
            fmpq_poly_sub(entry, entry, term);
        }
    fmpq_poly_clear(term);
    fmpq_clear(value);
}

TEST_LOOP(tables_agree_with_the_literal_procedure, 2 * G_N_ELEMENTS(points))
{
    const point at = points[_i / 2];
    const qn_proxy proxy = (qn_proxy)(_i % 2);
    qn_calibration_table table;
    fmpq_poly_t entries[QN_ENTRY_COUNT];
    qn_calibration_table_init(&table);
    ASSERT_OK(qn_calibration_table_load(&table, proxy, NULL, &err));
    ck_assert_uint_ge(table.order, at.order);
    for (int i = 0; i < QN_ENTRY_COUNT; i++)
        fmpq_poly_init(entries[i]);
    literal_entries(entries, at, proxy);
    ck_assert_int_eq(fmpq_poly_degree(entries[QN_ENTRY_M22]), 2 * (slong)at.order);
    for (int i = 0; i < QN_ENTRY_COUNT; i++) {
        subtract_table(entries[i], &table, i, at);
        ASSERT(fmpq_poly_is_zero(entries[i]), "entry %d at n = %u, order %u", i, at.n, at.order);
        fmpq_poly_clear(entries[i]);
    }
    qn_calibration_table_clear(&table);
}

/* ---- expand ---- */

typedef struct {
    literal_model model;
    fmpq_mpoly_t sum;
} collector;

static void collect(const qn_expand_term *term, void *data)
{
    collector *c = data;
    ulong exponents[LITERAL_MAX_TERMS + 1] = {0};
    for (unsigned i = 0; i < term->factors; i++) {
        unsigned sites = 0;
        for (int k = 0; k < 4; k++)
            sites |= 1U << term->quartets[i][k];
        exponents[literal_variable(&c->model, sites)] = term->powers[i];
    }
    exponents[c->model.count] = term->z_power;
    fmpq_mpoly_push_term_fmpq_ui(c->sum, term->coefficient, exponents, c->model.ring);
}

static const struct {
    qn_expansion expansion;
    int sign;
} expansions[] = {{{QN_EXPAND_P, 4, 12, {0}, QN_PROXY_PAPER}, 1},
                  {{QN_EXPAND_P, 6, 0, {0}, QN_PROXY_PAPER}, 1},
                  {{QN_EXPAND_P, 6, 1, {0}, QN_PROXY_PAPER}, 1},
                  {{QN_EXPAND_P, 6, 7, {0}, QN_PROXY_PAPER}, 1},
                  {{QN_EXPAND_P, 8, 4, {0}, QN_PROXY_PAPER}, 1},
                  {{QN_EXPAND_P, 10, 3, {0}, QN_PROXY_PAPER}, 1},
                  {{QN_EXPAND_Q, 6, 6, {1, 2, 4, 5}, QN_PROXY_PAPER}, 1},
                  {{QN_EXPAND_Q, 8, 4, {7, 0, 3, 4}, QN_PROXY_PAPER}, -1},
                  {{QN_EXPAND_Q, 10, 3, {6, 7, 8, 9}, QN_PROXY_PAPER}, 1},
                  {{QN_EXPAND_V, 4, 10, {0, 1, 2, 3}, QN_PROXY_PAPER}, 1},
                  {{QN_EXPAND_V, 4, 10, {0, 1, 2, 3}, QN_PROXY_TAYLOR}, 1},
                  {{QN_EXPAND_V, 6, 6, {0, 2, 3, 5}, QN_PROXY_PAPER}, 1},
                  {{QN_EXPAND_V, 6, 6, {2, 0, 3, 5}, QN_PROXY_TAYLOR}, -1},
                  {{QN_EXPAND_V, 8, 3, {1, 0, 6, 7}, QN_PROXY_PAPER}, -1}};

TEST_LOOP(expand_agrees_with_the_literal_procedure, G_N_ELEMENTS(expansions))
{
    const qn_expansion *expansion = &expansions[_i].expansion;
    collector c;
    fmpq_mpoly_t expected;
    literal_init(&c.model, (unsigned)expansion->n, 4);
    fmpq_mpoly_init(c.sum, c.model.ring);
    fmpq_mpoly_init(expected, c.model.ring);
    ASSERT_OK(qn_expand(expansion, collect, &c, NULL, &err));
    const slong visited = fmpq_mpoly_length(c.sum, c.model.ring);
    fmpq_mpoly_sort_terms(c.sum, c.model.ring);
    fmpq_mpoly_combine_like_terms(c.sum, c.model.ring);

    unsigned sites = 0;
    for (int k = 0; k < 4 && expansion->kind != QN_EXPAND_P; k++)
        sites |= 1U << expansion->quartet[k];
    if (expansion->kind == QN_EXPAND_V)
        literal_proxy(expected, &c.model, sites, (unsigned)expansion->order, expansion->proxy);
    else
        fmpq_mpoly_set(expected, literal_component(&c.model, (unsigned)expansion->order, sites),
                       c.model.ring);
    fmpq_mpoly_scalar_mul_si(expected, expected, expansions[_i].sign, c.model.ring);
    ck_assert(fmpq_mpoly_equal(c.sum, expected, c.model.ring));
    ck_assert_int_eq(visited, fmpq_mpoly_length(expected, c.model.ring));

    fmpq_mpoly_clear(expected, c.model.ring);
    fmpq_mpoly_clear(c.sum, c.model.ring);
    literal_clear(&c.model);
}
