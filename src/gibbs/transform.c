/* The strings X^x Z^z with one x fill the entries (s xor x, s), with the values
       sum_z c_z (-1)^(z . s):
   a Walsh-Hadamard transform of their coefficients. Traces are the adjoint map. Several such
   diagonals are transformed side by side, one in each lane of a vector. */
#include "gibbs/transform.h"
#include "gibbs/simd.h"

#include <glib.h>
#include <string.h>

enum { LANES = 8 };

typedef struct {
    unsigned lanes;
    uint16_t unit[LANES], x[LANES];
    size_t first, end; /* its entries */
} batch;

typedef struct {
    qn_block_term term;
    uint32_t index; /* in the list */
    uint32_t slot;  /* in the buffer */
} entry;

struct qn_transform {
    const qn_layout *layout;
    entry *entries;
    uint32_t *starts; /* of each diagonal's entries, and their end */
    GArray *batches;
    double *buffer; /* size rows of LANES */
};

static size_t diagonal_of(const qn_layout *layout, qn_block_term term)
{
    return term.unit * layout->size + term.x;
}

/* Deals the diagonals that have terms out to lanes. `places` comes with the number of terms on each
   diagonal, and leaves with the first of their entries. */
static void make_batches(qn_transform *transform, uint32_t *places, uint8_t *lanes)
{
    size_t size = transform->layout->size;
    batch open = {0};
    for (size_t diagonal = 0; diagonal < transform->layout->planes * size; diagonal++) {
        size_t terms = places[diagonal];
        places[diagonal] = (uint32_t)open.end;
        if (terms == 0)
            continue;
        if (open.lanes == LANES) {
            g_array_append_val(transform->batches, open);
            open = (batch){.first = open.end, .end = open.end};
        }
        lanes[diagonal] = (uint8_t)open.lanes;
        open.end += terms;
        open.unit[open.lanes] = (uint16_t)(diagonal / size);
        open.x[open.lanes++] = (uint16_t)(diagonal % size);
    }
    g_array_append_val(transform->batches, open);
}

qn_transform *qn_transform_new(const qn_blocks *blocks, const qn_layout *layout)
{
    qn_transform *transform = g_new(qn_transform, 1);
    *transform = (qn_transform){
        layout, g_new(entry, blocks->count), g_new0(uint32_t, layout->planes * layout->size + 1),
        g_array_new(FALSE, FALSE, sizeof(batch)), g_new(double, layout->size *LANES)};
    uint32_t *places = transform->starts + 1; /* each ends at the start of the next diagonal */
    g_autofree uint8_t *lanes = g_new0(uint8_t, layout->planes * layout->size);
    for (size_t a = 0; a < blocks->count; a++)
        places[diagonal_of(layout, blocks->terms[a])]++;
    make_batches(transform, places, lanes);
    for (size_t a = 0; a < blocks->count; a++) {
        qn_block_term term = blocks->terms[a];
        size_t diagonal = diagonal_of(layout, term);
        transform->entries[places[diagonal]++] =
            (entry){term, (uint32_t)a, (uint32_t)term.z * LANES + lanes[diagonal]};
    }
    return transform;
}

void qn_transform_free(qn_transform *transform)
{
    g_free(transform->entries);
    g_free(transform->starts);
    g_array_unref(transform->batches);
    g_free(transform->buffer);
    g_free(transform);
}

QN_VECTORISED static void qn_walsh_passes(double *buffer, size_t size, size_t width)
{
    qn_double4 *v = (qn_double4 *)buffer;
    size_t length = size * width / 4;
    size_t step = width / 4;
    for (; 4 * step <= length; step *= 4) {
        for (size_t start = 0; start < length; start += 4 * step) {
            for (qn_double4 *p = v + start; p < v + start + step; p++) {
                qn_double4 a = p[0] + p[step];
                qn_double4 b = p[0] - p[step];
                qn_double4 c = p[2 * step] + p[3 * step];
                qn_double4 d = p[2 * step] - p[3 * step];
                p[0] = a + c;
                p[step] = b + d;
                p[2 * step] = a - c;
                p[3 * step] = b - d;
            }
        }
    }
    for (size_t i = 0; step < length && i < step; i++) {
        qn_double4 a = v[i];
        v[i] = a + v[i + step];
        v[i + step] = a - v[i + step];
    }
}

void qn_walsh(double *buffer, size_t size, size_t width)
{
    qn_walsh_passes(buffer, size, width);
}

/* Where a lane's diagonal crosses the tiles that start at `column`: the place of that tile in the
   matrix, or SIZE_MAX if it lies above the main diagonal. */
static size_t crossed_tile(const qn_layout *layout, const batch *lanes, unsigned lane,
                           size_t column)
{
    size_t row = (column ^ lanes->x[lane]) & ~(layout->tile - 1);
    if (row < column)
        return SIZE_MAX;
    return lanes->unit[lane] * layout->plane_length + qn_layout_index(layout, row, column);
}

static void scatter(const qn_layout *layout, double *matrix, const double *buffer,
                    const batch *lanes)
{
    size_t tile = layout->tile;
    for (size_t column = 0; column < layout->size; column += tile) {
        for (unsigned l = 0; l < lanes->lanes; l++) {
            size_t at = crossed_tile(layout, lanes, l, column);
            size_t low = lanes->x[l] & (tile - 1);
            for (size_t j = 0; at != SIZE_MAX && j < tile; j++)
                matrix[at + j * tile + (j ^ low)] = buffer[(column + j) * LANES + l];
        }
    }
}

/* For a Hermitian string the entries above the diagonal add as much as those below. */
static void gather(const qn_layout *layout, double *buffer, const double *matrix,
                   const batch *lanes)
{
    size_t tile = layout->tile;
    memset(buffer, 0, layout->size * LANES * sizeof *buffer);
    for (size_t column = 0; column < layout->size; column += tile) {
        for (unsigned l = 0; l < lanes->lanes; l++) {
            size_t at = crossed_tile(layout, lanes, l, column);
            size_t low = lanes->x[l] & (tile - 1);
            double weight = (lanes->x[l] < tile ? 1 : 2) / (double)layout->size;
            for (size_t j = 0; at != SIZE_MAX && j < tile; j++)
                buffer[(column + j) * LANES + l] = weight * matrix[at + j * tile + (j ^ low)];
        }
    }
}

static double coefficient(const entry *e, const double *t, double scale, size_t block)
{
    return qn_block_sign(e->term, block) * scale * t[e->index];
}

const uint32_t *qn_transform_list(const qn_transform *transform, uint16_t *z, double *values,
                                  const double *t, double scale, size_t block)
{
    const qn_layout *layout = transform->layout;
    for (size_t k = 0; k < transform->starts[layout->planes * layout->size]; k++) {
        z[k] = transform->entries[k].term.z;
        values[k] = coefficient(&transform->entries[k], t, scale, block);
    }
    return transform->starts;
}

void qn_transform_build(qn_transform *transform, double *matrix, const double *t, double scale,
                        size_t block)
{
    const qn_layout *layout = transform->layout;
    double *buffer = transform->buffer;
    memset(matrix, 0, layout->length * sizeof *matrix);
    for (guint i = 0; i < transform->batches->len; i++) {
        const batch *lanes = &g_array_index(transform->batches, batch, i);
        memset(buffer, 0, layout->size * LANES * sizeof *buffer);
        for (size_t k = lanes->first; k < lanes->end; k++) {
            const entry *e = &transform->entries[k];
            buffer[e->slot] += coefficient(e, t, scale, block);
        }
        qn_walsh_passes(buffer, layout->size, LANES);
        scatter(layout, matrix, buffer, lanes);
    }
}

void qn_transform_trace(qn_transform *transform, double *traces, const double *matrix, size_t block,
                        double weight)
{
    for (guint i = 0; i < transform->batches->len; i++) {
        const batch *lanes = &g_array_index(transform->batches, batch, i);
        gather(transform->layout, transform->buffer, matrix, lanes);
        qn_walsh_passes(transform->buffer, transform->layout->size, LANES);
        for (size_t k = lanes->first; k < lanes->end; k++) {
            const entry *e = &transform->entries[k];
            traces[e->index] += weight * qn_block_sign(e->term, block) * transform->buffer[e->slot];
        }
    }
}

static batch consecutive_diagonals(const qn_layout *layout, size_t first)
{
    batch lanes = {.lanes = (unsigned)MIN(LANES, layout->planes * layout->size - first)};
    for (unsigned l = 0; l < lanes.lanes; l++) {
        lanes.unit[l] = (uint16_t)((first + l) / layout->size);
        lanes.x[l] = (uint16_t)((first + l) % layout->size);
    }
    return lanes;
}

static unsigned is_hermitian(const batch *lanes, unsigned lane, size_t z)
{
    return qn_parity(lanes->x[lane] & z) == (lanes->unit[lane] != 0);
}

void qn_transform_build_all(qn_transform *transform, double *matrix, qn_add_coefficients add,
                            const void *data)
{
    const qn_layout *layout = transform->layout;
    g_autofree double *coefficients = g_new(double, layout->size);
    for (size_t first = 0; first < layout->planes * layout->size; first += LANES) {
        batch lanes = consecutive_diagonals(layout, first);
        for (unsigned l = 0; l < LANES; l++) {
            memset(coefficients, 0, layout->size * sizeof *coefficients);
            if (l < lanes.lanes)
                add(coefficients, first + l, data);
            for (size_t z = 0; z < layout->size; z++)
                transform->buffer[z * LANES + l] = is_hermitian(&lanes, l, z) * coefficients[z];
        }
        qn_walsh_passes(transform->buffer, layout->size, LANES);
        scatter(layout, matrix, transform->buffer, &lanes);
    }
}

void qn_transform_trace_all(qn_transform *transform, double *table, const double *matrix,
                            double weight)
{
    size_t size = transform->layout->size;
    size_t diagonals = transform->layout->planes * size;
    for (size_t first = 0; first < diagonals; first += LANES) {
        batch lanes = consecutive_diagonals(transform->layout, first);
        gather(transform->layout, transform->buffer, matrix, &lanes);
        qn_walsh_passes(transform->buffer, size, LANES);
        for (unsigned l = 0; l < lanes.lanes; l++) {
            for (size_t z = 0; z < size; z++)
                table[(first + l) * size + z] =
                    is_hermitian(&lanes, l, z) * weight * transform->buffer[z * LANES + l];
        }
    }
}
