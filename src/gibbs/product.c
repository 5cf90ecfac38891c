/* Products of commuting Hermitian matrices from half-size real products. */
#include "gibbs/hermitian.h"
#include "gibbs/simd.h"

#include <cblas.h>

/* The real matrix A_first + sign A_second. */
typedef struct {
    unsigned first, second;
    int sign;
} factor;

/* Plane u of the result gains weights[u] times left times right. */
typedef struct {
    factor left, right;
    double weights[4];
} real_product;

/* One real product for reals, three for complex numbers, and eight for quaternions. None of these
   schemes needs the real factors to commute. */
static const real_product for_reals[] = {{{0, 0, 0}, {0, 0, 0}, {1}}};
static const real_product for_complex[] = {
    {{0, 0, 0}, {0, 0, 0}, {1, -1}},
    {{1, 1, 0}, {1, 1, 0}, {-1, -1}},
    {{0, 1, 1}, {0, 1, 1}, {0, 1}},
};
static const real_product for_quaternions[] = {
    {{0, 1, 1}, {0, 1, 1}, {0, 1, 0, 0}},
    {{3, 2, -1}, {2, 3, -1}, {1, 0, 0, 0}},
    {{0, 1, -1}, {2, 3, 1}, {0, 0, 1, 0}},
    {{2, 3, 1}, {0, 1, -1}, {0, 0, 0, 1}},
    {{1, 3, 1}, {1, 2, 1}, {-0.5, -0.5, 0.5, 0.5}},
    {{1, 3, -1}, {1, 2, -1}, {-0.5, -0.5, -0.5, -0.5}},
    {{0, 2, 1}, {0, 3, -1}, {0.5, -0.5, 0.5, -0.5}},
    {{0, 2, -1}, {0, 3, 1}, {0.5, -0.5, -0.5, 0.5}},
};
static const struct {
    const real_product *products;
    size_t count;
} schemes[] = {{for_reals, 1}, {for_complex, 3}, {for_quaternions, 8}};

QN_INLINE void store(void *whole, size_t at, const qn_double4 *value, bool single)
{
    if (single)
        *(qn_float4 *)((float *)whole + at) = __builtin_convertvector(*value, qn_float4);
    else
        *(qn_double4 *)((double *)whole + at) = *value;
}

QN_INLINE void store_transposed(void *whole, size_t at, size_t stride, const qn_double4 v[4],
                                bool single)
{
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++) {
        qn_double4 row = {v[0][k], v[1][k], v[2][k], v[3][k]};
        store(whole, at + k * stride, &row, single);
    }
}

/* Writes the tile at (row, column) of p + sign q, and the tile across the diagonal from it. */
QN_INLINE void unfold_tile(const qn_layout *layout, void *whole, const double *a, factor f,
                           size_t row, size_t column, bool single)
{
    size_t tile = layout->tile;
    size_t stride = layout->stride;
    const double *p = a + f.first * layout->plane_length + qn_layout_index(layout, row, column);
    const double *q = a + f.second * layout->plane_length + qn_layout_index(layout, row, column);
    double mirror_p = f.first == 0 ? 1 : -1;
    double mirror_q = f.second == 0 ? f.sign : -f.sign;
    for (size_t j = 0; j < tile; j += 4) {
        for (size_t i = 0; i < tile; i += 4) {
            qn_double4 mirrored[4];
#pragma GCC unroll 4
            for (size_t k = 0; k < 4; k++) {
                qn_double4 x = *(const qn_double4 *)(p + (j + k) * tile + i);
                qn_double4 y = *(const qn_double4 *)(q + (j + k) * tile + i);
                qn_double4 value = x + (double)f.sign * y;
                store(whole, (column + j + k) * stride + row + i, &value, single);
                mirrored[k] = mirror_p * x + mirror_q * y;
            }
            if (row != column)
                store_transposed(whole, (row + i) * stride + column + j, stride, mirrored, single);
        }
    }
}

QN_VECTORISED static void qn_unfold_plane(const qn_layout *layout, void *whole, const double *a,
                                          factor f, bool single)
{
    for (size_t column = 0; column < layout->size; column += layout->tile) {
        for (size_t row = column; row < layout->size; row += layout->tile) {
            if (single)
                unfold_tile(layout, whole, a, f, row, column, true);
            else
                unfold_tile(layout, whole, a, f, row, column, false);
        }
    }
}

void qn_hermitian_unfold(const qn_layout *layout, float *whole, const double *a, unsigned plane)
{
    qn_unfold_plane(layout, whole, a, (factor){plane, plane, 0}, true);
}

QN_INLINE void add_tile(double *tile, size_t width, const void *whole, size_t at, size_t stride,
                        double weight, bool single)
{
    for (size_t j = 0; j < width; j++, at += stride) {
        for (size_t i = 0; i < width; i += 4) {
            qn_double4 value;
            if (single)
                value = __builtin_convertvector(*(const qn_float4 *)((const float *)whole + at + i),
                                                qn_double4);
            else
                value = *(const qn_double4 *)((const double *)whole + at + i);
            *(qn_double4 *)(tile + j * width + i) += weight * value;
        }
    }
}

QN_VECTORISED static void qn_fold_plane(const qn_layout *layout, double *c, const void *whole,
                                        const double weights[4], bool single)
{
    for (size_t column = 0; column < layout->size; column += layout->tile) {
        for (size_t row = column; row < layout->size; row += layout->tile) {
            double *tile = c + qn_layout_index(layout, row, column);
            size_t at = column * layout->stride + row;
            for (unsigned u = 0; u < layout->planes; u++, tile += layout->plane_length) {
                if (weights[u] != 0 && single)
                    add_tile(tile, layout->tile, whole, at, layout->stride, weights[u], true);
                else if (weights[u] != 0)
                    add_tile(tile, layout->tile, whole, at, layout->stride, weights[u], false);
            }
        }
    }
}

/* The square of `width` rows at (row, column) of a b. */
static void multiply_square(const qn_layout *layout, void *c, const void *a, const void *b,
                            size_t row, size_t column, size_t width, bool single)
{
    int n = (int)width;
    int k = (int)layout->size;
    int ld = (int)layout->stride;
    size_t at = column * layout->stride;
    if (single)
        cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, k, 1, (const float *)a + row,
                    ld, (const float *)b + at, ld, 0, (float *)c + at + row, ld);
    else
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, k, 1, (const double *)a + row,
                    ld, (const double *)b + at, ld, 0, (double *)c + at + row, ld);
}

/* The lower triangle is one square of half the size and two smaller triangles, and so on. */
static void multiply_lower(const qn_layout *layout, void *c, const void *a, const void *b,
                           bool single)
{
    for (size_t row = 0; row < layout->size; row += layout->tile) {
        size_t width = row & -row;
        if (row > 0)
            multiply_square(layout, c, a, b, row, row - width, width, single);
        multiply_square(layout, c, a, b, row, row, layout->tile, single);
    }
}

void qn_hermitian_multiply_add(const qn_layout *layout, double *c, const double *a, const double *b,
                               bool single, double *scratch)
{
    size_t area = layout->stride * layout->size;
    /* Below the quaternions, a square has the same factor on both sides. */
    bool same = a == b && layout->field != QN_QUATERNION_BLOCKS;
    double *left = scratch;
    double *right = same ? left : scratch + area;
    double *product = scratch + 2 * area;
    for (size_t k = 0; k < schemes[layout->field].count; k++) {
        const real_product *step = &schemes[layout->field].products[k];
        qn_unfold_plane(layout, left, a, step->left, single);
        if (!same)
            qn_unfold_plane(layout, right, b, step->right, single);
        multiply_lower(layout, product, left, right, single);
        qn_fold_plane(layout, c, product, step->weights, single);
    }
}
