#include "gibbs/hermitian.h"
#include "gibbs/simd.h"

#include <cblas.h>
#include <glib.h>

enum { TILE_BITS = 5, PADDED_FROM = 128, PADDING = 16 };

qn_layout qn_layout_of(const qn_blocks *blocks)
{
    qn_layout layout = {.field = blocks->field, .planes = 1U << blocks->field};
    layout.size = (size_t)1 << blocks->size_bits;
    layout.tile_bits = MIN(blocks->size_bits, blocks->size_bits <= 7 ? TILE_BITS - 1 : TILE_BITS);
    layout.tile = (size_t)1 << layout.tile_bits;
    layout.plane_length = layout.size * (layout.size + layout.tile) / 2;
    layout.length = layout.planes * layout.plane_length;
    /* Columns a large power of two apart would share their cache sets. */
    layout.stride = layout.size + (layout.size >= PADDED_FROM ? PADDING : 0);
    return layout;
}

double qn_hermitian_trace(const qn_layout *layout, const double *a)
{
    double sum = 0;
    for (size_t s = 0; s < layout->size; s++)
        sum += a[qn_layout_index(layout, s, s)];
    return sum / (double)layout->size;
}

void qn_hermitian_shift(const qn_layout *layout, double *a, double shift)
{
    for (size_t s = 0; s < layout->size; s++)
        a[qn_layout_index(layout, s, s)] += shift;
}

double qn_hermitian_mean_square(const qn_layout *layout, const double *a)
{
    /* A tile below the diagonal stands for two. */
    double sum = 2 * cblas_ddot((int)layout->length, a, 1, a, 1);
    for (unsigned u = 0; u < layout->planes; u++) {
        for (size_t s = 0; s < layout->size; s += layout->tile) {
            const double *tile = a + u * layout->plane_length + qn_layout_index(layout, s, s);
            sum -= cblas_ddot((int)(layout->tile * layout->tile), tile, 1, tile, 1);
        }
    }
    return sum / (double)layout->size;
}

/* One pass over memory for all the sums, in pieces that stay in the first cache. */
QN_VECTORISED static void qn_combine_entries(size_t length, const qn_hermitian_sum *sums,
                                             unsigned count, double *const *inputs,
                                             unsigned input_count)
{
    enum { PIECE = 4 };
    for (size_t at = 0; at < length; at += (size_t)4 * PIECE) {
        qn_double4 totals[3][PIECE];
        for (unsigned i = 0; i < count; i++) {
            qn_double4 total[PIECE] = {{0}};
            for (unsigned k = 0; k < input_count; k++) {
#pragma GCC unroll 4
                for (unsigned v = 0; v < PIECE; v++)
                    total[v] += sums[i].weights[k] * ((const qn_double4 *)(inputs[k] + at))[v];
            }
#pragma GCC unroll 4
            for (unsigned v = 0; v < PIECE; v++)
                totals[i][v] = total[v];
        }
        for (unsigned i = 0; i < count; i++) {
#pragma GCC unroll 4
            for (unsigned v = 0; v < PIECE; v++)
                ((qn_double4 *)(sums[i].result + at))[v] = totals[i][v];
        }
    }
}

void qn_hermitian_combine(const qn_layout *layout, const qn_hermitian_sum *sums, unsigned count,
                          double *const *inputs, unsigned input_count)
{
    qn_combine_entries(layout->length, sums, count, inputs, input_count);
}
