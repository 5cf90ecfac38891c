#include "clifford/slow.h"

#include <quench/planning.h>

#include <math.h>

/* n = 8, beta = 1/4, epsilon = 1/10 in the 2-norm, zeta = 1/20, lambda = 1/2048. */
static qn_status budget_of(qn_number budget[2], qn_budget which, slong beta, slong error,
                           slong zeta, qn_error *err)
{
    fmpq *x = _fmpq_vec_init(3);
    fmpq_set_si(x, beta, 4);
    fmpq_set_si(x + 1, error, 10);
    fmpq_set_si(x + 2, zeta, 20);
    qn_budget_request request = {.n = 8,
                                 .terms = 70,
                                 .beta = x,
                                 .error = x + 1,
                                 .zeta = x + 2,
                                 .error_is_total = true,
                                 .lambda = 0x1p-11};
    qn_status status = qn_shot_budget(budget, which, &request, 15, err);
    _fmpq_vec_clear(x, 3);
    return status;
}

TEST_LOOP(budgets_follow_the_formulas_of_the_proofs, 6)
{
    double beta = 0.25, z = beta * sqrt(6.0 / 512), epsilon = 0.1, m = 70, lambda = 0x1p-11;
    if (_i == QN_BUDGET_THEOREM_1_1)
        lambda = 6 * beta * beta / (1 + 2 * beta) * pow(8, -8 - 72 * G_E * beta * (1 + beta));
    double lipschitz = 3 * pow(beta, 3) / 4;
    double local = fmin(lambda * epsilon / (8 * z), lambda * lambda / (16 * z * lipschitz));
    const double delta[] = {[QN_BUDGET_LEMMA_3_2] = z * epsilon / sqrt(m),
                            [QN_BUDGET_THEOREM_6_3] = local / sqrt(m),
                            [QN_BUDGET_THEOREM_1_1] = local / sqrt(m),
                            [QN_BUDGET_THEOREM_1_2] = z / 512,
                            [QN_BUDGET_COROLLARY_D_4] = lambda * epsilon / (2 * z) / sqrt(m),
                            [QN_BUDGET_THEOREM_D_1] =
                                lambda / (m * (1 + log(2 * m))) * epsilon / (2 * z) / sqrt(m)};
    double shots = ceil(2 * log(2 * m / 0.05) / (delta[_i] * delta[_i]));

    qn_number budget[2] = {{0}};
    ASSERT_OK(budget_of(budget, (qn_budget)_i, 1, 1, 1, &err));
    ck_assert_double_eq_tol(g_ascii_strtod(budget[0].decimal, NULL) / shots, 1, 1e-12);
    ck_assert_double_eq_tol(g_ascii_strtod(budget[1].decimal, NULL) / shots, m, 1e-10);
    qn_number_clear(&budget[0]);
    qn_number_clear(&budget[1]);
}

TEST(budgets_refuse_what_the_theorems_exclude)
{
    qn_number budget[2] = {{0}};
    ASSERT_FAILS(budget_of(budget, 0, 0, 1, 1, &err), QN_BAD_INPUT, "beta > 0");
    ASSERT_FAILS(budget_of(budget, 0, 4001, 1, 1, &err), QN_LIMIT, "1000");
    ASSERT_FAILS(budget_of(budget, 0, 1, 0, 1, &err), QN_BAD_INPUT, "epsilon");
    ASSERT_FAILS(budget_of(budget, 0, 1, 1, 20, &err), QN_BAD_INPUT, "zeta");
}

static qn_sweep_plan plan_at(const double *beta, const double *shots, const qn_learn_method *method)
{
    return (qn_sweep_plan){.n = 10,
                           .q = 4,
                           .trials = 8,
                           .seed = 1,
                           .beta_count = 1,
                           .shots_count = 1,
                           .method_count = 1,
                           .betas = beta,
                           .shots = shots,
                           .methods = method};
}

TEST(the_predicted_shots_give_the_error_asked_for)
{
    const double beta = 0.5;
    g_auto(qn_terms) g = {0};
    qn_fisher_report fisher;
    ASSERT_OK(qn_sample_syk(&g, 10, 4, 1, &err));
    ASSERT_OK(qn_fisher_information(&fisher, &g, beta, NULL, &err));
    double variance, truncation;
    ASSERT_OK(qn_series_variance(&variance, &truncation, 10, beta, NULL, &err));
    ck_assert_double_eq_tol(variance / fisher.mean_variance, 1, 0.1);
    ASSERT_FAILS(qn_series_variance(&variance, &truncation, 7, 1, NULL, &err), QN_BAD_INPUT,
                 "even");

    double shots = ceil(fisher.mean_variance / (0.01 * 0.01));
    qn_learn_method method = QN_LEARN_MAXENT;
    qn_sweep_plan plan = plan_at(&beta, &shots, &method);
    qn_sweep_point point;
    ASSERT_OK(qn_sweep(&point, &plan, NULL, &err));
    ck_assert_double_eq_tol(point.rms_error, 0.01, 0.001);
    ck_assert(point.failures == 0 && point.spread < 0.001 && isnan(point.stated_error));
}

TEST(a_sweep_is_its_trials_at_any_thread_count)
{
    const double beta = 1, shots = 1e5;
    qn_learn_method method = QN_LEARN_LINEAR;
    qn_sweep_plan plan = plan_at(&beta, &shots, &method);
    double squares = 0, largest = 0;
    for (uint64_t seed = 1; seed <= plan.trials; seed++) {
        g_auto(qn_terms) g = {0}, data = {0};
        ASSERT_OK(qn_sample_syk(&g, 10, 4, seed, &err));
        ASSERT_OK(qn_thermal_terms(&data, NULL, &g, beta, NULL, &err));
        ASSERT_OK(qn_add_shot_noise(&data, shots, seed, &err));
        for (size_t a = 0; a < g.count; a++) {
            double error = -data.values[a] / g.scale - g.values[a];
            squares += error * error / (double)(g.count * plan.trials);
            largest = fmax(largest, fabs(error));
        }
    }
    for (int threads = 1; threads <= 3; threads += 2) {
        qn_sweep_point point;
        ASSERT_OK(qn_sweep(&point, &plan, &(qn_context){.threads = threads}, &err));
        ck_assert_double_eq_tol(point.rms_error, sqrt(squares), 1e-13);
        ck_assert_double_eq_tol(point.max_error, largest, 1e-13);
    }
    qn_sweep_point point;
    ASSERT_FAILS(qn_sweep(&point, &plan, &(qn_context){.data_dir = "/nonexistent"}, &err),
                 QN_IO_ERROR, "resummed.csv");
}
