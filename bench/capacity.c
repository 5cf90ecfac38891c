/* time_capacity free|real FILE, or: time_capacity replica BITS */
#include "timer.h"

#include <quench/perceptron.h>

typedef struct {
    qn_patterns *patterns;
    qn_perceptron_model model;
} instance;

static qn_status solve(void *data, qn_error *err)
{
    const instance *problem = data;
    qn_perceptron result;
    qn_status status = qn_perceptron_solve(&result, problem->patterns, problem->model, NULL, err);
    qn_perceptron_clear(&result);
    return status;
}

static qn_status find_saddle(void *bits, G_GNUC_UNUSED qn_error *err)
{
    arb_ptr values = _arb_vec_init(2);
    const fmpq half = {1, 2};
    qn_replica_solution(values, values + 1, QN_FREE, &half, &half, atol(bits));
    qn_replica_solution(values, values + 1, QN_REAL_CONSTRAINED, &half, &half, atol(bits));
    _arb_vec_clear(values, 2);
    return QN_OK;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    if (g_str_equal(argv[1], "replica"))
        return bench_time(find_saddle, argv[2]);
    instance problem = {.model = g_str_equal(argv[1], "real") ? QN_REAL_CONSTRAINED : QN_FREE};
    if (qn_patterns_read(&problem.patterns, argv[2], NULL) != QN_OK)
        return EXIT_FAILURE;
    int status = bench_time(solve, &problem);
    qn_patterns_free(problem.patterns);
    return status;
}
