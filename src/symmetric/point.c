/* Points from lists and from files. */
#include "algebraic.h"

#include <quench/io.h>

#include <glib.h>

void qn_point_init(qn_point *point, slong n)
{
    *point = (qn_point){.n = n, .values = _qqbar_vec_init(MAX(n, 1)), .is_symmetric = true};
    fmpq_poly_init(point->re);
    fmpq_poly_init(point->im);
}

void qn_point_clear(qn_point *point)
{
    if (point->values)
        _qqbar_vec_clear(point->values, MAX(point->n, 1));
    fmpq_poly_clear(point->re);
    fmpq_poly_clear(point->im);
}

static qn_status make_list(qn_point *point, slong n, qn_error *err)
{
    QN_TRY(qn_require_memory(256.0 * (double)n, "the list of eigenvalues", err));
    qn_point_clear(point);
    qn_point_init(point, n);
    return QN_OK;
}

void qn_point_pad(qn_point *point, slong n)
{
    if (point->values) {
        qqbar_ptr longer = _qqbar_vec_init(MAX(n, 1));
        for (slong i = 0; i < point->n; i++)
            qqbar_swap(longer + i, point->values + i);
        _qqbar_vec_clear(point->values, MAX(point->n, 1));
        point->values = longer;
    }
    fmpq_poly_shift_left(point->re, point->re, n - point->n);
    fmpq_poly_shift_left(point->im, point->im, n - point->n);
    point->n = n;
}

qn_status qn_point_parse(qn_point *point, const char *text, qn_error *err)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    if (!*items)
        return qn_fail(err, QN_BAD_INPUT, "the list is empty");
    QN_TRY(make_list(point, g_strv_length(items), err));
    for (slong i = 0; i < point->n; i++)
        QN_TRY(qn_parse_algebraic(point->values + i, items[i], err));
    return QN_OK;
}

/* Finds the shape of the table, and refuses one that is no matrix and no list. */
static qn_status measure(slong *height, slong *width, qn_rows *rows, const char *name,
                         qn_error *err)
{
    *height = *width = 0;
    for (const qn_row *row; (row = qn_rows_next(rows)); ++*height) {
        if (*height > 0 && (slong)row->count != *width) {
            qn_error_set(err, QN_BAD_INPUT, "this row has %zu entries, and the first has %ld",
                         row->count, *width);
            return qn_rows_locate(rows, QN_BAD_INPUT, err);
        }
        *width = (slong)row->count;
    }
    if (*height != *width && MIN(*height, *width) > 1)
        return qn_fail(err, QN_BAD_INPUT,
                       "%s: %ld rows of %ld entries are neither a square matrix nor a list of "
                       "eigenvalues",
                       name, *height, *width);
    return qn_require_memory(256.0 * (double)(*height * *width), "the matrix", err);
}

static qn_status read_entries(fmpq_mat_t re, fmpq_mat_t im, qn_rows *rows, qn_error *err)
{
    for (slong i = 0; qn_rows_next(rows); i++)
        for (slong j = 0; j < fmpq_mat_ncols(re); j++)
            QN_TRY(qn_rows_exact(fmpq_mat_entry(re, i, j), fmpq_mat_entry(im, i, j), rows,
                                 (size_t)j, err));
    return QN_OK;
}

static qn_status set_list(qn_point *point, const fmpq_mat_t re, const fmpq_mat_t im, qn_error *err)
{
    slong width = fmpq_mat_ncols(re);
    QN_TRY(make_list(point, fmpq_mat_nrows(re) * width, err));
    for (slong i = 0; i < point->n; i++)
        QN_TRY(qn_algebraic_set_gaussian(point->values + i,
                                         fmpq_mat_entry(re, i / width, i % width),
                                         fmpq_mat_entry(im, i / width, i % width), err));
    return QN_OK;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(qn_rows, qn_rows_free)

qn_status qn_point_read(qn_point *point, const char *path, qn_error *err)
{
    const char *name = qn_file_name(path);
    g_autofree char *text = NULL;
    QN_TRY(qn_text_read(&text, path, err));
    g_autoptr(qn_rows) first_pass = NULL;
    g_autoptr(qn_rows) rows = NULL;
    slong height, width;
    QN_TRY(qn_rows_open(&first_pass, text, name, NULL, err));
    QN_TRY(measure(&height, &width, first_pass, name, err));
    QN_TRY(qn_rows_open(&rows, text, name, NULL, err));

    fmpq_mat_t re, im;
    fmpq_mat_init(re, height, width);
    fmpq_mat_init(im, height, width);
    qn_status status = read_entries(re, im, rows, err);
    if (status == QN_OK)
        status = (MIN(height, width) > 1 ? qn_point_set_matrix : set_list)(point, re, im, err);
    fmpq_mat_clear(re);
    fmpq_mat_clear(im);
    return status;
}
