/* Jack polynomials of all partitions in a lattice at one point, adding a variable at a time. */
#ifndef QUENCH_GENERIC_BRANCHING_H
#define QUENCH_GENERIC_BRANCHING_H

#include "symmetric/generic/strips.h"

#include <omp.h>

static void strip_step_init(strip_step *s, const qn_lattice *lattice, num *values, slong prec)
{
    *s = (strip_step){.lattice = lattice,
                      .f = tables_new(lattice, prec),
                      .g = tables_new(lattice, prec),
                      .powers = num_vec_new(lattice->width + 1 + LANES + TABLE_PADDING),
                      .previous = num_vec_new(lattice->count + TABLE_PADDING),
                      .values = values,
                      .prec = prec};
    for (slong r = 0; r < lattice->job.rows; r++) {
        table_factor(&s->f, r, lattice->width, TOP, NULL, r, 1);
        table_factor(&s->f, r, lattice->width, BOTTOM, NULL, r + 1, 0);
        table_finish(&s->f, r, lattice->width, NULL);
        for (slong v = 1; v <= lattice->width; v++)
            num_div(table_of(&s->g, r) + v, table_of(&s->f, r), table_of(&s->f, r) + v, prec);
    }
}

static void strip_step_clear(strip_step *s)
{
    tables_free(&s->f);
    tables_free(&s->g);
    num_vec_free(s->powers, s->lattice->width + 1 + LANES + TABLE_PADDING);
    num_vec_free(s->previous, s->lattice->count + TABLE_PADDING);
}

static void set_powers(strip_step *s, const num *x)
{
    num *powers = s->powers + LANES;
    num_set_si(powers, 1);
    for (slong v = 1; v <= s->lattice->width; v++)
        num_mul(powers + v, powers + v - 1, x, s->prec);
    for (slong v = 1; v <= s->lattice->width; v++)
        num_mul(powers + v, powers + v, table_of(&s->g, 0) + v, s->prec);
}

/* Every thread of a team calls this. Partitions with many rows go first, as they read shorter ones
   that are still at the level before. */
static void add_strips(strip_work *w)
{
    const strip_step *s = w->step;
    const slong *starts = s->lattice->starts;
    slong tallest = s->lattice->job.last_only ? s->level : s->level - 1;
    for (slong height = MIN(tallest, s->lattice->job.rows); height >= 1; height--) {
        for (slong below = MAX(height - 1, 1); below <= MIN(height, s->level - 1); below++) {
#pragma omp for schedule(static, 64)
            for (slong block = starts[below - 1]; block < starts[below]; block++)
                prepare_block(w, block, below, height);
        }
#pragma omp for schedule(dynamic, 16)
        for (slong block = starts[height - 1]; block < starts[height]; block++)
            sum_block(w, block, height);
    }
}

/* With as many rows as variables, P_lambda = x_1 ... x_m P_(lambda - 1^m). */
static void add_columns(num *values, const qn_lattice *lattice, slong height, const num *product,
                        slong prec)
{
    g_autofree slong *parts = g_new0(slong, (gsize)lattice->job.rows + 1);
    for (slong block = lattice->starts[height - 1]; block < lattice->starts[height]; block++) {
        qn_span span = qn_lattice_open(lattice, parts, block, height, QN_ANY_LEVEL);
        for (slong row = 1; row < height; row++)
            parts[row]--;
        slong from = qn_lattice_origin(lattice, parts, height), to = lattice->blocks[block].origin;
        for (slong v = MAX(span.first, 1); v < span.first + span.count; v++)
            num_mul(values + to + v, values + from + v - 1, product, prec);
    }
}

/* At alpha = 1, psi is 1, and a strip can be added a cell at a time, from the lowest row up. */
static void add_schur_cells(num *values, const qn_lattice *lattice, slong level, const num *x,
                            slong prec)
{
    slong tallest = MIN(level, lattice->job.rows);
    g_autofree slong *parts = g_new0(slong, (gsize)lattice->job.rows + 1);
    for (slong row = tallest - 1; row >= 0; row--)
        for (slong height = row + 1; height <= tallest; height++)
            for (slong block = lattice->starts[height - 1]; block < lattice->starts[height];
                 block++) {
                qn_span span = qn_lattice_open(lattice, parts, block, height, QN_ANY_LEVEL);
                slong to = lattice->blocks[block].origin, from = to - 1;
                if (row > 0 && parts[row]-- == parts[row + 1])
                    continue;
                if (row > 0)
                    from = qn_lattice_origin(lattice, parts, height);
                for (slong v = span.first + (row == 0); v < span.first + span.count; v++)
                    num_addmul(values + to + v, values + from + v, x, prec);
            }
}

static void add_variables(num *values, const qn_lattice *lattice, const num *x, slong n, slong prec,
                          const qn_context *ctx)
{
    strip_step step;
    strip_step_init(&step, lattice, values, prec);
    num *product = num_vec_new(1);
    num_set(product, x);
    add_columns(values, lattice, 1, product, prec);
    bool large = lattice->size.steps > STEPS_WORTH_A_THREAD;
#pragma omp parallel num_threads(large ? qn_thread_count(ctx, 0) : 1)
    {
        strip_work work;
        strip_work_init(&work, &step);
        for (slong level = 2; level <= n; level++) {
#pragma omp single
            {
                step.level = level;
                set_powers(&step, x + level - 1);
                num_mul(product, product, x + level - 1, prec);
                if (large)
                    qn_progress(ctx, "adding variables", (double)level - 1, (double)n);
            }
            add_strips(&work);
#pragma omp single
            if (level <= lattice->job.rows && !lattice->job.last_only)
                add_columns(values, lattice, level, product, prec);
        }
        strip_work_clear(&work);
        if (omp_get_thread_num() != 0)
            flint_cleanup();
    }
    num_vec_free(product, 1);
    strip_step_clear(&step);
}

/* P_lambda(x[0], ..., x[n - 1]) for each lambda of the lattice, where n >= 1. */
static num *jack_values_new(const qn_lattice *lattice, const num *x, slong n, slong prec,
                            const qn_context *ctx)
{
    num *values = num_vec_new(lattice->count);
    num_set_si(values, 1);
    if (fmpq_is_one(lattice->job.theta))
        for (slong level = 1; level <= n; level++)
            add_schur_cells(values, lattice, level, x + level - 1, prec);
    else if (n == 1)
        add_columns(values, lattice, 1, x, prec);
    else
        add_variables(values, lattice, x, n, prec, ctx);
    return values;
}

#endif
