/* Real and complex balls as an arithmetic. The including file defines `num`, BALL(name) as Arb's
   function of that name, num_set_gaussian, num_set_acb and num_get_acb. */
#ifndef QUENCH_GENERIC_BALLS_H
#define QUENCH_GENERIC_BALLS_H

#include "symmetric/arith.h"

#define num_set BALL(set)
#define num_set_si BALL(set_si)
#define num_add BALL(add)
#define num_sub BALL(sub)
#define num_mul BALL(mul)
#define num_div BALL(div)
#define num_div_si BALL(div_si)
#define num_addmul BALL(addmul)
#define num_add_error BALL(add_error_mag)
#define num_get_mag BALL(get_mag)
#define num_get_mag_lower BALL(get_mag_lower)
#define num_guard(z) ((void)(z))

#define LANES 8
#define BATCH 64
#define KERNEL
#define STEPS_WORTH_A_THREAD 1e6

static inline void num_shift(num *z, const num *x, slong k, slong prec)
{
    (k < 0 ? BALL(sub_ui) : BALL(add_ui))(z, x, (ulong)labs(k), prec);
}

static inline void num_addmul_si(num *z, const num *x, slong k, slong prec)
{
    if (k == 1)
        num_add(z, z, x, prec);
    else
        BALL(addmul_si)(z, x, k, prec);
}

static void lanes_scale(num *z, const num *x, const num *scalar, slong count, slong prec)
{
    for (slong lane = 0; lane < count; lane++)
        num_mul(z + lane, x + lane, scalar, prec);
}

static void lanes_mul(num *z, const num *x, const num *y, slong count, slong prec)
{
    for (slong lane = 0; lane < count; lane++)
        num_mul(z + lane, x + lane, y + lane, prec);
}

static void lanes_addmul(num *z, const num *x, const num *y, slong count, slong prec)
{
    for (slong lane = 0; lane < count; lane++)
        num_addmul(z + lane, x + lane, y + lane, prec);
}

static void lanes_accumulate(num *sums, const num *weights, const num *const *rows, slong batch,
                             slong lead, slong count, slong prec)
{
    num column[BATCH]; /* shallow copies, which let Arb round a whole sum once */
    for (slong i = 0; batch > 0 && i < lead + count; i++) {
        for (slong b = 0; b < batch; b++)
            column[b] = rows[b][i];
        for (slong lane = FLINT_MAX(i - lead, 0); lane < count; lane++) {
            num *sum = sums + i * LANES + lane;
            BALL(dot)(sum, sum, 0, weights + lane, LANES, column, 1, batch, prec);
        }
    }
}

#include "symmetric/generic/branching.h"
#include "symmetric/generic/continuation.h"

static num *jack_values_at(const qn_lattice *lattice, const qn_spectrum *spectrum, slong prec,
                           const qn_context *ctx)
{
    num *x = num_vec_new(spectrum->rank);
    for (slong g = 0, i = 0; g < spectrum->groups; g++)
        for (slong copy = 0; copy < spectrum->multiplicities[g]; copy++)
            num_set_acb(x + i++, spectrum->values + g);
    num *values = jack_values_new(lattice, x, spectrum->rank, prec, ctx);
    num_vec_free(x, spectrum->rank);
    return values;
}

static void ball_jack_values(acb_ptr out, slong first, const qn_lattice *lattice,
                             const qn_spectrum *x, slong prec, const qn_context *ctx)
{
    num *values = jack_values_at(lattice, x, prec, ctx);
    for (slong i = first; i < lattice->count; i++)
        num_get_acb(out + i - first, values + i);
    num_vec_free(values, lattice->count);
}

static void ball_branching_sum(acb_t sum, const qn_pfq *pfq, const qn_lattice *lattice,
                               const qn_spectrum *x, const qn_spectrum *y, slong prec,
                               const qn_context *ctx)
{
    num *at_x = jack_values_at(lattice, x, prec, ctx);
    num *at_y = pfq->dimension ? jack_values_at(lattice, y, prec, ctx) : NULL;
    num *coefficients = coefficients_new(lattice, pfq, NULL, prec);
    num *sums = sums_by_degree(lattice, coefficients, at_x, at_y, prec);
    for (slong k = lattice->job.degree; k > 0; k--)
        num_add(sums + k - 1, sums + k - 1, sums + k, prec);
    num_get_acb(sum, sums);
    num_vec_free(sums, lattice->job.degree + 1);
    num_vec_free(coefficients, lattice->count);
    num_vec_free(at_x, lattice->count);
    if (at_y)
        num_vec_free(at_y, lattice->count);
}

static slong ball_recurrence_sum(acb_t sum, const qn_pfq *pfq, const qn_subsets *subsets,
                                 const qn_spectrum *spectrum, const qn_stop *stop, slong prec,
                                 const qn_context *ctx)
{
    num *x = num_vec_new(spectrum->groups + 1), *total = x + spectrum->groups;
    for (slong g = 0; g < spectrum->groups; g++)
        num_set_acb(x + g, spectrum->values + g);
    recurrence r;
    recurrence_init(&r, pfq, subsets, prec);
    recurrence_start(&r, x);
    num_set_si(total, 1);
    mag_t size;
    mag_init(size);
    slong k = 0;
    while (k < stop->degree &&
           mag_cmp_2exp_si(size, qn_tail_bits(stop->tail, k) + stop->relative_bits) < 0) {
        recurrence_advance(&r, ++k);
        num_add(total, total, r.y, prec);
        num_get_mag_lower(size, total);
        if (subsets->count > 1000 || k % 4096 == 0)
            qn_progress(ctx, "summing the series", (double)k, (double)stop->degree);
    }
    num_get_acb(sum, total);
    mag_clear(size);
    recurrence_clear(&r);
    num_vec_free(x, spectrum->groups + 1);
    return k;
}

const qn_ball_methods BALL_METHODS = {ball_jack_values, ball_branching_sum, ball_recurrence_sum,
                                      continue_to_one};

#endif
