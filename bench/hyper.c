/* time_hyper MODE A B X Y ALPHA DEGREE times one call of the library, on one thread.

   MODE is `exact`, a number of digits, `double`, or `double:N` for N points between X / 2 and X.
   The others are as for `quench hyper`, with `-` for one that is left out. */
#include "timer.h"

#include <quench/expr.h>
#include <quench/hyper.h>
#include <quench/point.h>

#include <string.h>

typedef struct {
    qn_hyper_series series;
    qn_point x, y;
    slong digits, points;
    double *x_floats, *y_floats;
    qn_hyper_estimate *estimates;
} job;

static const qn_context one_thread = {.threads = 1};

static qn_status in_floats(void *data, qn_error *err)
{
    const job *j = data;
    return qn_hyper_doubles(j->estimates, &j->series, j->x_floats, j->y_floats, j->x.n, j->points,
                            NULL, &one_thread, err);
}

static qn_status in_digits(void *data, qn_error *err)
{
    const job *j = data;
    qn_complex value = {0};
    qn_status status = qn_hyper_digits(&value, &j->series, j->x.values, j->y.n ? j->y.values : NULL,
                                       j->x.n, j->digits ? QN_HYPER_DECIMAL : QN_HYPER_VALUE,
                                       j->digits ? j->digits : 15, &one_thread, err);
    qn_complex_clear(&value);
    return status;
}

static qn_status read_parameters(const qn_gaussian **list, slong *count, const char *text,
                                 qn_error *err)
{
    g_auto(GStrv) items = g_strsplit(g_str_equal(text, "-") ? "" : text, ",", -1);
    *count = g_strv_length(items);
    qn_gaussian *read = qn_gaussians_new(*count);
    *list = read;
    for (slong i = 0; i < *count; i++)
        QN_TRY(qn_parse_gaussian(read[i].re, read[i].im, items[i], err));
    return QN_OK;
}

static double *spread_points(const qn_point *point, slong points)
{
    double *x = g_new(double, (gsize)(points * point->n));
    acb_t ball;
    acb_init(ball);
    for (slong i = 0; i < point->n; i++) {
        qqbar_get_acb(ball, point->values + i, 128);
        double given = arf_get_d(arb_midref(acb_realref(ball)), ARF_RND_NEAR);
        for (slong k = 0; k < points; k++)
            x[k * point->n + i] = given * (1 - (double)k / (double)(2 * points));
    }
    acb_clear(ball);
    return x;
}

static qn_status read_job(job *j, fmpq_t alpha, char **argv, qn_error *err)
{
    QN_TRY(read_parameters(&j->series.a, &j->series.p, argv[2], err));
    QN_TRY(read_parameters(&j->series.b, &j->series.q, argv[3], err));
    QN_TRY(qn_point_parse(&j->x, argv[4], err));
    if (!g_str_equal(argv[5], "-"))
        QN_TRY(qn_point_parse(&j->y, argv[5], err));
    if (j->y.n && j->y.n != j->x.n)
        return qn_fail(err, QN_BAD_INPUT, "X and Y differ in size");
    j->series.alpha = alpha;
    j->series.degree = g_str_equal(argv[7], "-") ? QN_HYPER_WHOLE : strtol(argv[7], NULL, 10);
    j->digits = strtol(argv[1], NULL, 10);
    j->points = strchr(argv[1], ':') ? strtol(strchr(argv[1], ':') + 1, NULL, 10) : 1;
    j->x_floats = spread_points(&j->x, j->points);
    j->y_floats = spread_points(&j->y, j->points);
    j->estimates = g_new(qn_hyper_estimate, (gsize)j->points);
    return qn_parse_rational(alpha, argv[6], err);
}

int main(int argc, char **argv)
{
    static job j;
    static fmpq_t alpha;
    fmpq_init(alpha);
    qn_point_init(&j.x, 0);
    qn_point_init(&j.y, 0);
    qn_error err = {.message = "usage: time_hyper MODE A B X Y ALPHA DEGREE"};
    if (argc != 8 || read_job(&j, alpha, argv, &err) != QN_OK) {
        fprintf(stderr, "%s\n", err.message);
        return EXIT_FAILURE;
    }
    return bench_time(g_str_has_prefix(argv[1], "double") ? in_floats : in_digits, &j);
}
