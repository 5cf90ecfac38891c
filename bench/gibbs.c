/* time_gibbs TASK N BETA: the seconds of one library call on SYK with n sites.

   evaluate  qn_gibbs_evaluate, with the model set up beforehand
   thermal   qn_thermal
   maxent    qn_learn from exact values; fails unless the couplings are right to 1e-8
   errors    qn_learn from a million shots a term, with error bars */
#include "timer.h"

#include <quench/learn.h>

typedef struct {
    qn_terms couplings, data;
    qn_gibbs *model;
    double beta;
    double *t;
} job;

static qn_status evaluate(void *data, qn_error *err)
{
    job *j = data;
    return qn_gibbs_evaluate(j->model, j->data.values, NULL, j->t, QN_GIBBS_ACCURACY, err);
}

static qn_status thermal(void *data, qn_error *err)
{
    job *j = data;
    return qn_thermal(j->data.values, NULL, &j->couplings, &j->beta, 1, NULL, err);
}

static qn_status learn(void *data, qn_error *err)
{
    job *j = data;
    qn_terms found;
    double rms;
    double max;
    QN_TRY(qn_learn(&found, NULL, &j->data, j->beta, NULL, NULL, err));
    qn_status status = qn_terms_distance(&rms, &max, &found, &j->couplings, err);
    qn_terms_clear(&found);
    if (status == QN_OK && j->data.errors == NULL && !(max <= 1e-8))
        return qn_fail(err, QN_UNDECIDED, "a coupling is off by %g", max);
    return status;
}

static qn_status prepare(job *j, const char *task, unsigned n, qn_error *err)
{
    QN_TRY(qn_sample_syk(&j->couplings, n, 4, 1, err));
    QN_TRY(qn_gibbs_new(&j->model, &j->couplings, NULL, err));
    qn_terms_init_like(&j->data, &j->couplings, QN_EXPECTATIONS);
    j->t = g_new(double, j->couplings.count);
    for (size_t a = 0; a < j->couplings.count; a++)
        j->t[a] = j->beta * j->couplings.scale * j->couplings.values[a];
    if (g_str_equal(task, "maxent") || g_str_equal(task, "errors"))
        QN_TRY(thermal(j, err));
    return g_str_equal(task, "errors") ? qn_add_shot_noise(&j->data, 1e6, 1, err) : QN_OK;
}

int main(int argc, char **argv)
{
    static const char *const tasks[] = {"evaluate", "thermal", "maxent", "errors", NULL};
    if (argc != 4 || !g_strv_contains(tasks, argv[1])) {
        fputs("usage: time_gibbs evaluate|thermal|maxent|errors N BETA\n", stderr);
        return EXIT_FAILURE;
    }
    job j = {.beta = g_ascii_strtod(argv[3], NULL)};
    qn_error err;
    int status = EXIT_FAILURE;
    if (prepare(&j, argv[1], (unsigned)g_ascii_strtoull(argv[2], NULL, 10), &err) != QN_OK)
        fprintf(stderr, "%s\n", err.message);
    else if (g_str_equal(argv[1], "evaluate"))
        status = bench_time(evaluate, &j);
    else
        status = bench_time(g_str_equal(argv[1], "thermal") ? thermal : learn, &j);
    qn_gibbs_free(j.model);
    qn_terms_clear(&j.couplings);
    qn_terms_clear(&j.data);
    g_free(j.t);
    return status;
}
