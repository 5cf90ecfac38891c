/* time_diagrams tabulate ORDER
   time_diagrams moments|shipped Q N POWER...     (N = 0 is symbolic; `moments` recomputes) */
#include "timer.h"

#include <quench/moments.h>
#include <quench/tabulate.h>

static const qn_context one_thread = {.threads = 1};

static qn_status tabulate(void *order, qn_error *err)
{
    qn_calibration_table table;
    qn_calibration_table_init(&table);
    qn_status status = qn_tabulate(&table, *(ulong *)order, QN_PROXY_PAPER, &one_thread, err);
    qn_calibration_table_clear(&table);
    return status;
}

static qn_status recompute(void *spec, qn_error *err)
{
    qn_job_result result;
    qn_job_result_init(&result);
    qn_status status = qn_moment_run(&result, spec, NULL, &one_thread, err);
    qn_job_result_clear(&result);
    return status;
}

static qn_status look_up(void *spec, qn_error *err)
{
    fmpq_poly_t moment;
    fmpq_poly_init(moment);
    qn_status status = qn_moment(moment, spec, &one_thread, err);
    fmpq_poly_clear(moment);
    return status;
}

int main(int argc, char **argv)
{
    if (argc == 3 && g_str_equal(argv[1], "tabulate")) {
        ulong order = strtoul(argv[2], NULL, 10);
        return bench_time(tabulate, &order);
    }
    if (argc < 5 || argc > 4 + (int)QN_MOMENT_MAX_TRACES) {
        fputs("usage: time_diagrams tabulate ORDER, or moments|shipped Q N POWER...\n", stderr);
        return EXIT_FAILURE;
    }
    qn_moment_spec spec = {.q = strtoul(argv[2], NULL, 10), .n = strtoul(argv[3], NULL, 10)};
    for (int i = 4; i < argc; i++)
        spec.powers[spec.traces++] = strtoul(argv[i], NULL, 10);
    return bench_time(g_str_equal(argv[1], "shipped") ? look_up : recompute, &spec);
}
