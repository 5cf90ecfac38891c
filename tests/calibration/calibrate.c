#include "harness.h"

#include <quench/calibration.h>
#include <quench/io.h>

#include <complex.h>
#include <math.h>

typedef struct {
    qn_calibration_table table;
    qn_cal_formulas formulas;
} fixture;

static void fixture_init(fixture *f, qn_proxy proxy, ulong order)
{
    qn_calibration_table_init(&f->table);
    qn_cal_formulas_init(&f->formulas);
    ASSERT_OK(qn_calibration_table_load(&f->table, proxy, NULL, &err));
    ASSERT_OK(qn_cal_formulas_set(&f->formulas, &f->table, order, &err));
}

static void fixture_clear(fixture *f)
{
    qn_cal_formulas_clear(&f->formulas);
    qn_calibration_table_clear(&f->table);
}

/* The definitions, in floats. */
static void plain_values(double complex m[QN_CAL_COUNT], const fixture *f, slong n,
                         double complex beta)
{
    const double size = (double)n, root_n2 = sqrt(1.5 * (size - 4) * (size - 5));
    const double complex z = beta * sqrt(6 / (size * size * size));
    double complex entries[QN_ENTRY_COUNT] = {0};
    fmpq_t value;
    fmpq_init(value);
    for (int entry = 0; entry < QN_ENTRY_COUNT; entry++)
        for (ulong k1 = 0; k1 <= f->formulas.order; k1++)
            for (ulong k2 = 0; k2 <= f->formulas.order; k2++) {
                fmpq_poly_evaluate_fmpz(value, f->table.term[entry][k1][k2], &n);
                entries[entry] += fmpq_get_d(value) * cpow(z, (double)(k1 + k2));
            }
    fmpq_clear(value);
    m[QN_CAL_M11] = entries[QN_ENTRY_M11];
    m[QN_CAL_M12] = entries[QN_ENTRY_R12] * root_n2;
    m[QN_CAL_M21] = entries[QN_ENTRY_R21] * root_n2;
    m[QN_CAL_M22] = entries[QN_ENTRY_M22];
    m[QN_CAL_DET] = m[QN_CAL_M11] * m[QN_CAL_M22] - m[QN_CAL_M12] * m[QN_CAL_M21];
    m[QN_CAL_C1] = m[QN_CAL_M22] / m[QN_CAL_DET];
    m[QN_CAL_C2] = -m[QN_CAL_M21] / m[QN_CAL_DET];
}

TEST_LOOP(values_and_formulas_follow_the_definitions, 16)
{
    const slong n = (slong[]){6, 14, 50, 1000000}[_i % 4];
    const ulong order = (ulong)_i / 2;
    const fmpq beta = {2 * _i - 9, 32}, size = {n, 1};
    fixture f;
    qn_calibration point;
    fmpq_t top, bottom;
    fixture_init(&f, (qn_proxy)(_i % 2), order);
    qn_calibration_init(&point);
    fmpq_init(top);
    fmpq_init(bottom);
    ASSERT_OK(qn_calibrate(&point, (ulong)n, &beta, (slong)order, f.table.proxy, NULL, &err));
    double complex plain[QN_CAL_COUNT];
    plain_values(plain, &f, n, fmpq_get_d(&beta));
    fmpq *at[] = {[QN_CAL_VAR_N] = (fmpq *)&size, [QN_CAL_VAR_BETA] = (fmpq *)&beta};
    for (qn_cal_quantity i = 0; i < QN_CAL_COUNT; i++) {
        ck_assert_double_eq_tol(qn_calibration_get_d(&point, i), creal(plain[i]), 1e-11);
        fmpq_mpoly_evaluate_all_fmpq(top, f.formulas.numerator[i], at, f.formulas.ring);
        fmpq_mpoly_evaluate_all_fmpq(bottom, f.formulas.denominator[i], at, f.formulas.ring);
        fmpq_div(top, top, bottom);
        ck_assert(fmpq_equal(top, point.rational[i]));
    }
    fmpq_clear(top);
    fmpq_clear(bottom);
    qn_calibration_clear(&point);
    fixture_clear(&f);
}

TEST(conditions_are_those_of_the_paper)
{
    fixture f;
    fixture_init(&f, QN_PROXY_PAPER, 4);
    g_autoptr(GRand) random = g_rand_new_with_seed(77);
    int held[QN_COND_COUNT] = {0};
    const int trials = 200;
    for (int trial = 0; trial < trials; trial++) {
        ASSERT_OK(qn_cal_formulas_set(&f.formulas, &f.table, 2 + (ulong)trial % 5, &err));
        const slong n = 2L * g_rand_int_range(random, 3, 40), below = trial % 3 ? 256 : 2048;
        const fmpq re = {2L * g_rand_int_range(random, 0, 100) + 1, below};
        const fmpq im = {2L * g_rand_int_range(random, 0, 100) + 1, below};
        double complex m[QN_CAL_COUNT];
        plain_values(m, &f, n, fmpq_get_d(&re) + (trial % 2) * fmpq_get_d(&im) * I);
        const double root = sqrt((double)n);
        const bool expected[QN_COND_COUNT] = {
            cabs(m[QN_CAL_M11] - 1) <= 1.0 / 6,    cabs(m[QN_CAL_M12]) / root <= 1.0 / 6,
            cabs(m[QN_CAL_M21]) * root <= 1.0 / 6, cabs(m[QN_CAL_M22] - 1) <= 1.0 / 6,
            cabs(m[QN_CAL_DET]) >= 2.0 / 3,        cabs(m[QN_CAL_C1]) <= 2,
            cabs(m[QN_CAL_C2]) * root <= 2};
        for (qn_cal_condition i = 0; i < QN_COND_COUNT; i++) {
            ASSERT(qn_cal_condition_holds(&f.formulas, i, &n, &re, trial % 2 ? &im : NULL) ==
                       expected[i],
                   "trial %d: %s", trial, qn_cal_condition_text(i));
            held[i] += expected[i];
        }
    }
    for (int i = 0; i < QN_COND_COUNT; i++)
        ASSERT(held[i] > 0 && held[i] < trials, "condition %d never changes", i);
    fixture_clear(&f);
}

TEST(the_order_is_exact_at_powers_of_two)
{
    static const slong cases[][2] = {{6, 3}, {8, 3}, {10, 4}, {64, 6}, {66, 7}, {1L << 29, 29}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        ck_assert_int_eq((slong)qn_calibration_paper_order(&cases[i][0]), cases[i][1]);
}

TEST(a_table_survives_its_file)
{
    fixture f;
    fixture_init(&f, QN_PROXY_TAYLOR, 0);
    g_autofree char *path = qn_data_path(NULL, "calibration-taylor.txt");
    g_autofree char *text = qn_calibration_table_format(&f.table), *shipped = NULL;
    ASSERT_OK(qn_text_read(&shipped, path, &err));
    ck_assert(g_str_equal(text, shipped));

    strstr(text, "160/9")[1] = '7';
    g_autofree char *damaged = harness_file(text);
    ASSERT_FAILS(qn_calibration_table_read(&f.table, damaged, &err), QN_BAD_INPUT, "checksum");
    g_autofree char *after = qn_calibration_table_format(&f.table);
    ck_assert(g_str_equal(after, shipped));
    fixture_clear(&f);
}

static char *sealed_file(const char *parameters, const char *rows)
{
    g_autofree char *text = qn_table_seal("calibration", 1, parameters, rows);
    return harness_file(text);
}

static const char *const malformed[][3] = {
    {"proxy=paper", "", ":1: the order must be stated"},
    {"order=99 proxy=paper", "", ":1: the order must be stated"},
    {"order=2 proxy=pade", "", ":1: the proxy must be"},
    {"order=2 proxy=paper", "m11 0 0 1\nm33 0 0 1\n", ":3: a table of order 2 has no such term"},
    {"order=2 proxy=paper", "m11 4 0 1\n", "no such term"},
    {"order=2 proxy=paper", "m11 1 0 1\n", "no such term"},
    {"order=2 proxy=paper", "r21 0 1 1\n", "no such term"},
    {"order=2 proxy=paper", "m11 0 0 1\nm11 0 0 1\n", ":3: the term m11 0 0 is repeated"},
    {"order=2 proxy=paper", "m11 0 0 1/0\n", "not a fraction"},
    {"order=2 proxy=paper", "m11 0 0 1  2\n", "not a fraction"},
    {"order=2 proxy=paper", "m11 0 0\n", "not a fraction"}};

TEST_LOOP(malformed_tables_are_refused, G_N_ELEMENTS(malformed))
{
    g_autofree char *path = sealed_file(malformed[_i][0], malformed[_i][1]);
    qn_calibration_table table;
    qn_calibration_table_init(&table);
    ASSERT_FAILS(qn_calibration_table_read(&table, path, &err), QN_BAD_INPUT, malformed[_i][2]);
    qn_calibration_table_clear(&table);
}

/* m11 = 1 - z^2 and m22 = 1: singular where beta^2 = n^3 / 6, as at n = beta = 6. */
TEST(a_singular_matrix_is_refused)
{
    g_autofree char *path =
        sealed_file("order=2 proxy=paper", "m11 0 0 1\nm11 2 0 -1\nm22 0 0 1\n");
    const fmpz n = 6;
    const fmpq beta = {6, 1};
    fixture f;
    qn_calibration point;
    fixture_init(&f, QN_PROXY_PAPER, 0);
    qn_calibration_init(&point);
    ASSERT_OK(qn_calibration_table_read(&f.table, path, &err));
    ASSERT_OK(qn_cal_formulas_set(&f.formulas, &f.table, 2, &err));
    ASSERT_FAILS(qn_calibration_set(&point, &f.formulas, &n, &beta, &err), QN_BAD_INPUT,
                 "singular");
    ck_assert(fmpq_is_zero(point.radicand));
    ck_assert(!qn_cal_condition_holds(&f.formulas, QN_COND_C2, &n, &beta, NULL));
    ASSERT_FAILS(qn_calibration_trusted_beta_squared(point.radicand, &f.table, &n, &err), QN_LIMIT,
                 "order 4");
    qn_calibration_clear(&point);
    fixture_clear(&f);
}
