/* The sum over horizontal strips, for the partitions of one block.

       P_lambda(x_1, ..., x_m) = sum over mu of psi P_mu(x_1, ..., x_(m-1)) x_m^(|lambda| - |mu|)

   where lambda_(j+1) <= mu_j <= lambda_j. With f_r(v) = [1 + theta r]_v / [theta (r + 1)]_v,

       psi = prod_(i<=j) f(mu_i - mu_j) f(lambda_i - lambda_(j+1))
                         / (f(lambda_i - mu_j) f(mu_i - lambda_(j+1))),     each at r = j - i.

   The first factor is stored with P_mu and the second is applied last. The rest is one factor for
   each row of mu. The lower rows of mu are listed once for LANES first rows of lambda together, and
   leave a small matrix product over the first rows of the two.

   Besides `num`, the arithmetic defines LANES, KERNEL (attributes of the inner functions), and
   operations on up to LANES neighbouring numbers, which may always do all LANES:

       lanes_scale(z, x, scalar, count, prec), lanes_mul and lanes_addmul (z, x, y, count, prec)
       lanes_accumulate(sums, weights, rows, batch, lead, count, prec):
           sums[i LANES + l] += sum over b < batch of weights[b LANES + l] rows[b][i],
           for l < count and i <= lead + l */
#ifndef QUENCH_GENERIC_STRIPS_H
#define QUENCH_GENERIC_STRIPS_H

#include "symmetric/generic/terms.h"

/* One variable's step. */
typedef struct {
    const qn_lattice *lattice;
    tables f, g;   /* g = 1 / f */
    num *powers;   /* g_0(v) x^v, for v from -LANES, with zeros below 0 */
    num *previous; /* P_mu in one variable fewer, with its own factor of psi */
    num *values;
    slong level, prec;
} strip_step;

/* One thread's work on a block. */
typedef struct {
    const strip_step *step;
    slong *parts, *factor_starts, height;
    slong lead, count; /* the first rows in the lanes start `lead` above the second row */
    num *row_factors, *partial, *weights, *sums, *first_factors, *scratch;
    const num *rows[BATCH];
    slong batch, size;
} strip_work;

static void strip_work_init(strip_work *w, const strip_step *step)
{
    slong rows = step->lattice->job.rows, width = step->lattice->width + 1 + TABLE_PADDING;
    slong sizes[] = {(width + rows) * LANES, rows * LANES, BATCH * LANES,
                     width * LANES,          width,        2 * LANES + 1};
    *w = (strip_work){.step = step,
                      .parts = g_new0(slong, (gsize)rows + 1),
                      .factor_starts = g_new0(slong, (gsize)rows + 1)};
    num **arrays[] = {&w->row_factors, &w->partial,       &w->weights,
                      &w->sums,        &w->first_factors, &w->scratch};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        w->size += sizes[i];
    num *room = num_vec_new(w->size);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); room += sizes[i++])
        *arrays[i] = room;
    for (slong lane = 0; lane < LANES; lane++)
        num_set_si(w->partial + lane, 1);
}

static void strip_work_clear(strip_work *w)
{
    num_vec_free(w->row_factors, w->size);
    g_free(w->parts);
    g_free(w->factor_starts);
}

/* mu has a row fewer than there are variables. */
static inline slong longest_choice(const strip_work *w, slong row)
{
    return row == w->step->level - 1 ? 0 : w->parts[row];
}

/* The factor of mu_row = v, but for what involves the first row of lambda. */
static inline void row_factor(num *factor, const strip_work *w, slong row, slong v)
{
    const strip_step *s = w->step;
    const slong *parts = w->parts;
    if (row == 0)
        num_set_si(factor, 1);
    else
        num_set(factor, s->powers + LANES + parts[row] - v);
    for (slong i = 1; i < row; i++)
        num_mul(factor, factor, table_of(&s->g, row - i) + parts[i] - v, s->prec);
    for (slong j = row; j < w->height; j++)
        num_mul(factor, factor, table_of(&s->g, j - row) + v - parts[j + 1], s->prec);
}

KERNEL static void set_row_factors(strip_work *w)
{
    num *factors = w->row_factors;
    for (slong row = 1; row < w->height; row++) {
        const num *g = table_of(&w->step->g, row) + w->parts[1] + w->lead;
        w->factor_starts[row] = factors - w->row_factors;
        for (slong v = w->parts[row + 1]; v <= longest_choice(w, row); v++, factors += LANES) {
            row_factor(w->scratch, w, row, v);
            lanes_scale(factors, g - v, w->scratch, w->count, w->step->prec);
        }
    }
}

KERNEL static void flush_batch(strip_work *w)
{
    lanes_accumulate(w->sums, w->weights, w->rows, w->batch, w->lead, w->count, w->step->prec);
    w->batch = 0;
}

/* Runs over mu_row, mu_(row+1), ... below the rows that lead to `block`. */
KERNEL static void choose_rows(strip_work *w, slong row, slong block)
{
    const strip_step *s = w->step;
    const num *factors = w->row_factors + w->factor_starts[row];
    num *so_far = w->partial + (row - 1) * LANES;
    for (slong v = w->parts[row + 1], last = longest_choice(w, row); v <= last;
         v++, factors += LANES) {
        slong child = qn_lattice_child(s->lattice, block, v);
        if (row + 1 < w->height) {
            lanes_mul(so_far + LANES, so_far, factors, w->count, s->prec);
            choose_rows(w, row + 1, child);
            continue;
        }
        lanes_mul(w->weights + w->batch * LANES, so_far, factors, w->count, s->prec);
        w->rows[w->batch] = s->previous + s->lattice->blocks[child].origin + w->parts[1];
        if (++w->batch == BATCH)
            flush_batch(w);
    }
}

/* Sets `out` for the first rows in the lanes. */
KERNEL static void sum_lanes(num *out, strip_work *w)
{
    const strip_step *s = w->step;
    slong reach = w->lead + w->count;
    num *total = w->scratch + 1, *term = total + LANES;
    for (slong i = 0; i < reach * LANES; i++)
        num_set_si(w->sums + i, 0);
    if (w->height > 1) {
        set_row_factors(w);
        choose_rows(w, 1, 0);
    } else {
        lanes_mul(w->weights, w->partial, w->partial, w->count, s->prec);
        w->rows[w->batch++] = s->previous;
    }
    flush_batch(w);
    for (slong lane = 0; lane < LANES; lane++)
        num_set_si(total + lane, 0);
    for (slong i = 0; i < reach; i++) {
        lanes_scale(term, w->sums + i * LANES, w->first_factors + i, w->count, s->prec);
        lanes_addmul(total, term, s->powers + LANES + w->lead - i, w->count, s->prec);
    }
    for (slong lane = 0; lane < w->count; lane++)
        num_set(out + lane, total + lane);
}

static void sum_block(strip_work *w, slong block, slong height)
{
    const strip_step *s = w->step;
    qn_span span = qn_lattice_open(s->lattice, w->parts, block, height, s->level);
    if (span.count == 0)
        return;
    num *out = s->values + s->lattice->blocks[block].origin;
    slong second = w->parts[1], end = span.first + span.count;
    w->height = height;
    for (slong v = second; v < end; v++)
        row_factor(w->first_factors + v - second, w, 0, v);
    /* The lanes that are left over go to the short first rows, which cost least. */
    for (; end > span.first; end -= w->count) {
        w->count = MIN(LANES, end - span.first);
        w->lead = end - w->count - second;
        sum_lanes(out + end - w->count, w);
    }
    scale_by_pairs(out, out, &s->f, 0, w->parts, height + 1, span, w->scratch);
}

/* Stores the factor of psi that depends on mu alone, for a lambda of `rows` rows. */
static void prepare_block(strip_work *w, slong block, slong height, slong rows)
{
    const strip_step *s = w->step;
    qn_span span = qn_lattice_open(s->lattice, w->parts, block, height, s->level - 1);
    slong origin = s->lattice->blocks[block].origin;
    if (span.count > 0)
        scale_by_pairs(s->previous + origin, s->values + origin, &s->f, 1, w->parts, rows, span,
                       w->scratch);
}

#endif
