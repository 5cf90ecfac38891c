#include "harness.h"

#include <math.h>
#include <quench/capacity.h>
#include <quench/expr.h>

static double value_of(qn_number *x)
{
    double value = x->decimal ? g_ascii_strtod(x->decimal, NULL) : NAN;
    qn_number_clear(x);
    return value;
}

static fmpq *rationals(const char *list)
{
    g_auto(GStrv) items = g_strsplit(list, " ", -1);
    fmpq *values = _fmpq_vec_init(QN_PRINTED_COUNT);
    for (int i = 0; items[i]; i++)
        ASSERT_OK(qn_parse_rational(values + i, items[i], &err));
    return values;
}

static void release(fmpq **values)
{
    _fmpq_vec_clear(*values, QN_PRINTED_COUNT);
}

#define RELEASED __attribute__((cleanup(release)))

static const struct {
    const char *kappa;
    double values[3];
} capacities[] = {{"0", {4, 1.333333333, 0.333333333}},
                  {"0.25", {2.351736643, 1.080826730, 0.459586635}},
                  {"0.5", {1.470511949, 0.847432293, 0.576283854}},
                  {"1", {0.673036976, 0.503574759, 0.748212620}},
                  {"2", {0.222231675, 0.200007657, 0.899996172}}};

TEST_LOOP(capacities_match_the_table_and_invert, G_N_ELEMENTS(capacities))
{
    RELEASED fmpq *at = rationals(capacities[_i].kappa);
    qn_number numbers[3] = {0}, margins[2] = {0};
    ASSERT_OK(qn_capacity_numbers(numbers, at, 40, &err));
    ck_assert_pstr_eq(numbers[1].exact, _i == 0 ? "4/3" : NULL);
    for (int model = 0; model < 2; model++) {
        const qn_number *load = numbers + model;
        ASSERT_OK(qn_parse_rational(at + 1, load->exact ? load->exact : load->decimal, &err));
        ASSERT_OK(qn_margin_numbers(margins, at + 1, 30, &err));
        ASSERT_OK(qn_parse_rational(at + 2, margins[model].decimal, &err));
        ck_assert(fmpq_equal(at, at + 2));
        qn_number_clear(margins);
        qn_number_clear(margins + 1);
    }
    for (int i = 0; i < 3; i++) {
        double value = value_of(numbers + i);
        ck_assert_double_eq_tol(value, capacities[_i].values[i], 6e-10);
    }
}

/* The entropy from its definition, by the trapezoid rule. */
static double slow_entropy(int model, double load, double kappa, double q)
{
    double integral = 0, step = 0.01;
    for (int i = -900; i <= 900; i++) {
        double t = i * step, u = (sqrt(q) * t - sqrt(2) * kappa) / sqrt(1 - q);
        integral += step * exp(-t * t / 2) / sqrt(2 * M_PI) * log(erfc(-u / sqrt(2)) / 2);
    }
    double sphere = q / (1 - q) + log(1 - q);
    return sphere + load * integral - model * load / 2 * (sphere + log(M_PI));
}

static const struct {
    const char *load_and_kappa;
    double overlaps[2];
} saddles[] = {{"1 0", {0.30739318, 0.58531185}}, {"0.5 0.5", {0.39639063, 0.51734027}}};

TEST_LOOP(the_overlap_makes_the_entropy_stationary, G_N_ELEMENTS(saddles))
{
    RELEASED fmpq *at = rationals(saddles[_i].load_and_kappa);
    qn_number numbers[4] = {0};
    ASSERT_OK(qn_replica_numbers(numbers, at, at + 1, 12, &err));
    double load = fmpq_get_d(at), kappa = fmpq_get_d(at + 1);
    for (int model = 0; model < 2; model++) {
        double q = value_of(numbers + 2 * model), entropy = value_of(numbers + 2 * model + 1);
        ck_assert_double_eq_tol(q, saddles[_i].overlaps[model], 6e-9);
        ck_assert_double_eq_tol(entropy, slow_entropy(model, load, kappa, q), 1e-10);
        ck_assert_double_eq_tol(slow_entropy(model, load, kappa, q + 1e-5),
                                slow_entropy(model, load, kappa, q - 1e-5), 1e-12);
    }
}

TEST(there_is_no_saddle_from_the_capacity_on)
{
    RELEASED fmpq *at = rationals("4/3 0 5");
    qn_number numbers[4] = {0};
    ASSERT_OK(qn_replica_numbers(numbers, at, at + 1, 5, &err));
    ck_assert(isfinite(value_of(numbers)) && isfinite(value_of(numbers + 1)));
    ck_assert(!numbers[2].decimal && !numbers[3].decimal);
    ASSERT_OK(qn_margin_numbers(numbers, at + 2, 5, &err));
    ck_assert(!numbers[0].decimal && !numbers[1].decimal);
}

static const struct {
    double q, k, value;
    bool slope;
} integrals[] = {{0.5, 0, -1, false},
                 {0.5, 0.5, -1.7987215596, false},
                 {0, 0, -M_LN2, false},
                 {0.5, 0, -1.1912711937, true},
                 {0.9, 0, -26.53684557, true},
                 /* As q -> 1, I -> -1/(4 (1 - q)) at k = 0. */
                 {1 - 0x1p-50, 0, -0x1p48, false},
                 {1 - 0x1p-50, 0, -0x1p98, true}};

TEST_LOOP(replica_integrals, G_N_ELEMENTS(integrals))
{
    arb_ptr at = _arb_vec_init(3);
    arb_set_d(at, integrals[_i].q);
    arb_set_d(at + 1, integrals[_i].k);
    (integrals[_i].slope ? qn_replica_integral_slope : qn_replica_integral)(at + 2, at, at + 1, 64);
    ck_assert_int_gt(arb_rel_accuracy_bits(at + 2), 55);
    ck_assert_double_eq_tol(arf_get_d(arb_midref(at + 2), ARF_RND_NEAR) / integrals[_i].value, 1,
                            3e-10);
    ck_assert(_i > 0 || arb_contains_si(at + 2, -1));
    _arb_vec_clear(at, 3);
}

TEST(the_printed_formula_and_its_grid_agree)
{
    RELEASED fmpq *at = rationals("20 0.1 0 0.9 0 0.5");
    qn_number numbers[3] = {0};
    ASSERT_OK(qn_printed_numbers(numbers, at, 12, &err));
    double real = value_of(numbers), free_part = value_of(numbers + 1),
           ratio = value_of(numbers + 2);
    ck_assert_double_eq_tol(ratio, 0.1350869107, 6e-11);
    ck_assert_double_eq_tol(ratio, real / free_part, 1e-11);
    for (int varied = QN_PRINTED_G_R; varied <= QN_PRINTED_B; varied++) {
        double grid[9];
        ASSERT_OK(qn_printed_grid(grid, 3, at, varied, 19.1, 21.1, &err));
        ck_assert_double_eq_tol(grid[4], ratio, 1e-11);
    }
}

TEST(storage_chances_follow_the_recursion_for_regions)
{
    /* chance(d, P) is the mean of chance(d, P - 1) and chance(d - 1, P - 1). */
    enum { MOST = 40 };
    double chance[2 * MOST + 1][MOST + 1] = {{0}};
    for (int d = 1; d <= 2 * MOST; d++)
        for (int p = 1; p <= MOST; p++)
            chance[d][p] = p == 1 ? 1 : (chance[d][p - 1] + chance[d - 1][p - 1]) / 2;
    RELEASED fmpq *got = rationals("0");
    for (int n = 1; n <= MOST; n++)
        for (int p = 1; p <= MOST; p++)
            for (int model = 0; model < 2; model++) {
                ASSERT_OK(qn_storage_probability(got, model ? QN_REAL_CONSTRAINED : QN_FREE,
                                                 (ulong)n, (ulong)p, &err));
                ASSERT(fmpq_get_d(got) == chance[MAX(0, 2 * n - model * p)][p], "N = %d, P = %d", n,
                       p);
            }
    ASSERT_FAILS(qn_storage_probability(got, QN_FREE, 0, 1, &err), QN_BAD_INPUT, "at least one");
    ASSERT_FAILS(qn_storage_probability(got, QN_FREE, 1, 1000001, &err), QN_LIMIT, "limit");
}
