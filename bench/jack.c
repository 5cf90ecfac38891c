/* time_jack table ALPHA|symbolic J|P|C DEGREE
   time_jack weingarten U|O DEGREE
   time_jack hciz A B T DIGITS */
#include "timer.h"

#include <quench/expr.h>
#include <quench/hciz.h>

static qn_status table(void *data, qn_error *err)
{
    char **args = data;
    fmpq_t alpha;
    fmpq_init(alpha);
    qn_jack_options options = {.alpha =
                                   qn_parse_rational(alpha, args[0], NULL) == QN_OK ? alpha : NULL,
                               .normalization = *args[1] == 'J'   ? QN_JACK_J
                                                : *args[1] == 'P' ? QN_JACK_P
                                                                  : QN_JACK_C};
    qn_jack_table *result = NULL;
    qn_status status = qn_jack_tabulate(&result, atoi(args[2]), &options, NULL, err);

    /* The peers hand over every entry in lowest terms, so that is timed too. */
    fmpq_t entry;
    fmpz_poly_q_t function;
    fmpq_init(entry);
    fmpz_poly_q_init(function);
    slong count = result ? qn_jack_table_shapes(result) : 0;
    for (slong term = 0; term < count; term++) {
        for (slong shape = 0; shape <= term; shape++) {
            if (options.alpha)
                qn_jack_coefficient(entry, result, shape, term);
            else
                qn_jack_coefficient_in_alpha(function, result, shape, term);
        }
    }
    fmpq_clear(entry);
    fmpz_poly_q_clear(function);
    qn_jack_table_free(result);
    fmpq_clear(alpha);
    return status;
}

static qn_status weingarten(void *data, qn_error *err)
{
    char **args = data;
    qn_partition_list *list;
    QN_TRY(qn_partition_list_new(&list, atoi(args[1]), atoi(args[1]), err));
    slong count = qn_partition_list_length(list);
    g_autofree qn_partition *types = g_new(qn_partition, (gsize)count);
    g_autofree fmpz_poly_q_struct *values = g_new(fmpz_poly_q_struct, (gsize)count);
    for (slong i = 0; i < count; i++) {
        types[i] = qn_partition_list_at(list, i);
        fmpz_poly_q_init(values + i);
    }
    qn_group group = *args[0] == 'U' ? QN_GROUP_U : QN_GROUP_O;
    qn_status status = qn_weingarten(values, group, types, count, NULL, NULL, err);
    for (slong i = 0; i < count; i++)
        fmpz_poly_q_clear(values + i);
    qn_partition_list_free(list);
    return status;
}

static qn_status hciz(void *data, qn_error *err)
{
    char **args = data;
    qn_point points[3];
    qn_status status = QN_OK;
    for (int i = 0; i < 3; i++) {
        qn_point_init(points + i, 0);
        status = status == QN_OK ? qn_point_parse(points + i, args[i], err) : status;
    }
    qn_hciz integral = {QN_GROUP_U, MAX(points[0].n, points[1].n), points, points + 1,
                        points[2].values};
    qn_complex value = {0};
    if (status == QN_OK)
        status = qn_hciz_number(&value, &integral, false, atoi(args[3]), NULL, err);
    qn_complex_clear(&value);
    for (int i = 0; i < 3; i++)
        qn_point_clear(points + i);
    return status;
}

int main(int argc, char **argv)
{
    if (argc == 5 && g_str_equal(argv[1], "table"))
        return bench_time(table, argv + 2);
    if (argc == 4 && g_str_equal(argv[1], "weingarten"))
        return bench_time(weingarten, argv + 2);
    if (argc == 6 && g_str_equal(argv[1], "hciz"))
        return bench_time(hciz, argv + 2);
    fputs("usage: see the first lines of bench/jack.c\n", stderr);
    return EXIT_FAILURE;
}
