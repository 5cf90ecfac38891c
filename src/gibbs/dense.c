#include "gibbs/dense.h"

#include <cblas.h>
#include <glib.h>
#include <lapacke.h>
#include <string.h>

/* Columns that LAPACK reduces to tridiagonal form at a time, at most. */
enum { PANEL = 64 };

static const double one[2] = {1, 0};
static const double zero[2] = {0, 0};

/* With i = iX, j = iZ and k = ij, the quaternion (a, b, c, d) is [a + ic, d + ib; -d + ib, a - ic].
 */
static void write_entry(const qn_layout *layout, double *dense, size_t row, size_t column,
                        const double q[4])
{
    size_t height = qn_dense_column(layout);
    if (layout->field != QN_QUATERNION_BLOCKS) {
        for (unsigned u = 0; u < layout->planes; u++)
            dense[column * height + row * layout->planes + u] = q[u];
        return;
    }
    double *left = dense + 2 * column * height + 4 * row;
    memcpy(left, (double[]){q[0], q[2], -q[3], q[1]}, 4 * sizeof *left);
    memcpy(left + height, (double[]){q[3], q[1], q[0], -q[2]}, 4 * sizeof *left);
}

static void read_entry(const qn_layout *layout, double q[4], const double *dense, size_t row,
                       size_t column)
{
    size_t height = qn_dense_column(layout);
    if (layout->field != QN_QUATERNION_BLOCKS) {
        for (unsigned u = 0; u < layout->planes; u++)
            q[u] = dense[column * height + row * layout->planes + u];
        return;
    }
    const double *left = dense + 2 * column * height + 4 * row;
    const double *right = left + height;
    q[0] = (left[0] + right[2]) / 2;
    if (row == column)
        return;
    q[1] = (left[3] + right[1]) / 2;
    q[2] = (left[1] - right[3]) / 2;
    q[3] = (right[0] - left[2]) / 2;
}

void qn_dense_from_hermitian(const qn_layout *layout, double *dense, const double *a)
{
    for (size_t column = 0; column < layout->size; column++) {
        for (size_t row = column; row < layout->size; row++) {
            double q[4] = {0};
            for (unsigned u = 0; u < layout->planes; u++)
                q[u] = a[u * layout->plane_length + qn_layout_index(layout, row, column)];
            write_entry(layout, dense, row, column, q);
        }
    }
}

void qn_dense_to_hermitian(const qn_layout *layout, double *a, const double *dense)
{
    for (size_t column = 0; column < layout->size; column++) {
        for (size_t row = column; row < layout->size; row++) {
            double q[4] = {0};
            read_entry(layout, q, dense, row, column);
            for (unsigned u = 0; u < layout->planes; u++) {
                double *plane = a + u * layout->plane_length;
                plane[qn_layout_index(layout, row, column)] = q[u];
                /* NOLINTBEGIN(readability-suspicious-call-argument): the mirror image */
                if (qn_layout_holds(layout, column, row))
                    plane[qn_layout_index(layout, column, row)] = u == 0 ? q[u] : -q[u];
                /* NOLINTEND(readability-suspicious-call-argument) */
            }
        }
    }
}

/* The divide-and-conquer drivers want a little over size^2 entries and 2 size^2 reals. */
static size_t entries_of_work(size_t size, bool vectors)
{
    return (vectors ? size * size : 0) + (PANEL + 2) * (size + PANEL + 2);
}

static size_t reals_of_work(size_t size, bool vectors)
{
    return (vectors ? 2 * size * size : 0) + 6 * size + 1;
}

size_t qn_dense_work(const qn_layout *layout, bool vectors)
{
    size_t size = qn_dense_size(layout);
    if (layout->field == QN_REAL_BLOCKS)
        return entries_of_work(size, false) + reals_of_work(size, vectors);
    return 2 * entries_of_work(size, vectors) + reals_of_work(size, vectors);
}

qn_status qn_dense_diagonalise(const qn_layout *layout, double *values, double *dense, bool vectors,
                               double *work, qn_error *err)
{
    size_t size = qn_dense_size(layout);
    int n = (int)size;
    int integer_count = 5 * n + 3;
    g_autofree int *integers = g_new(int, (size_t)integer_count);
    char job = vectors ? 'V' : 'N';
    int info;
    if (layout->field == QN_REAL_BLOCKS) {
        info = LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, job, 'L', n, dense, n, values, work,
                                   (int)qn_dense_work(layout, vectors), integers, integer_count);
    } else {
        size_t entries = entries_of_work(size, vectors);
        info = LAPACKE_zheevd_work(LAPACK_COL_MAJOR, job, 'L', n, (lapack_complex_double *)dense, n,
                                   values, (lapack_complex_double *)work, (int)entries,
                                   work + 2 * entries, (int)reals_of_work(size, vectors), integers,
                                   integer_count);
    }
    if (info != 0)
        return qn_fail(err, QN_UNDECIDED, "the eigenvalues of a block of %d did not converge", n);
    return QN_OK;
}

void qn_dense_gram(const qn_layout *layout, double *gram, const double *a, size_t columns)
{
    int n = (int)qn_dense_size(layout);
    if (layout->field == QN_REAL_BLOCKS)
        cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, n, (int)columns, 1, a, n, 0, gram, n);
    else
        cblas_zherk(CblasColMajor, CblasLower, CblasNoTrans, n, (int)columns, 1, a, n, 0, gram, n);
}

void qn_dense_rotate(const qn_layout *layout, double *a, const double *u, bool back, double *spare)
{
    int n = (int)qn_dense_size(layout);
    /* u* (a u), or (u a) u*. */
    enum CBLAS_SIDE side = back ? CblasRight : CblasLeft;
    const double *first = back ? spare : u;
    const double *second = back ? u : spare;
    enum CBLAS_TRANSPOSE on_first = back ? CblasNoTrans : CblasConjTrans;
    enum CBLAS_TRANSPOSE on_second = back ? CblasConjTrans : CblasNoTrans;
    if (layout->field == QN_REAL_BLOCKS) {
        cblas_dsymm(CblasColMajor, side, CblasLower, n, n, 1, a, n, u, n, 0, spare, n);
        cblas_dgemm(CblasColMajor, on_first, on_second, n, n, n, 1, first, n, second, n, 0, a, n);
    } else {
        cblas_zhemm(CblasColMajor, side, CblasLower, n, n, one, a, n, u, n, zero, spare, n);
        cblas_zgemm(CblasColMajor, on_first, on_second, n, n, n, one, first, n, second, n, zero, a,
                    n);
    }
}
