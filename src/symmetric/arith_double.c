/* The branching rule in machine floats. At points x >= 0 it never subtracts. At others, a second
   run at |x| measures how much has cancelled. */
#include "symmetric/arith.h"

typedef double num;

#include "symmetric/generic/floats.h"

#define num_set_si(z, k) (*(z) = (double)(k))
#define num_set_gaussian(z, exact, prec) ((void)(prec), *(z) = float_parameter(exact))
#define num_shift(z, x, k, prec) (*(z) = *(x) + (double)(k))

/* Underflow in a product of these factors then takes less than UNDERFLOW from a value at |x| <= 1.
 */
#define WIDEST_FACTOR 1e120
#define UNDERFLOW 1e-60

static inline void num_guard(num *z)
{
    if (!(fabs(*z) < WIDEST_FACTOR && fabs(*z) > 1 / WIDEST_FACTOR))
        *z = NAN;
}

#define LANES 4
#define BATCH 128
#define STEPS_WORTH_A_THREAD 2e7
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define KERNEL __attribute__((target_clones("fma", "default")))
#else
#define KERNEL
#endif

typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(8), may_alias));

#define AS_LANES(x) (*(lanes *)(x))
#define lanes_scale(z, x, scalar, count, prec) (AS_LANES(z) = AS_LANES(x) * *(scalar))
#define lanes_mul(z, x, y, count, prec) (AS_LANES(z) = AS_LANES(x) * AS_LANES(y))
#define lanes_addmul(z, x, y, count, prec) (AS_LANES(z) += AS_LANES(x) * AS_LANES(y))

static inline __attribute__((always_inline)) void lanes_accumulate(num *sums, const num *weights,
                                                                   const num *const *rows,
                                                                   slong batch, slong lead,
                                                                   slong count, FLOAT)
{
    for (slong i = 0; i < lead + count; i += 4) {
        lanes first = {0}, second = {0}, third = {0}, fourth = {0};
        for (slong b = 0; b < batch; b++) {
            lanes weight = AS_LANES(weights + b * LANES);
            first += weight * rows[b][i];
            second += weight * rows[b][i + 1];
            third += weight * rows[b][i + 2];
            fourth += weight * rows[b][i + 3];
        }
        AS_LANES(sums + i * LANES) += first;
        AS_LANES(sums + (i + 1) * LANES) += second;
        AS_LANES(sums + (i + 2) * LANES) += third;
        AS_LANES(sums + (i + 3) * LANES) += fourth;
    }
}

#include "symmetric/generic/branching.h"

/* The Jack polynomials at x / scale and at |x| / scale, which is within the unit cube. */
typedef struct {
    double *values, *sizes;
    double scale;
} argument;

static argument argument_new(const qn_lattice *lattice, const double *x, slong n,
                             const qn_context *ctx)
{
    argument a = {.scale = 1};
    if (!x)
        return a;
    double largest = 0;
    bool positive = true;
    for (slong i = 0; i < n; i++) {
        largest = MAX(largest, fabs(x[i]));
        positive = positive && x[i] > 0;
    }
    a.scale = largest;
    g_autofree double *scaled = g_new0(double, (gsize)n);
    for (slong i = 0; i < n; i++)
        scaled[i] = x[i] / largest;
    a.values = a.sizes = jack_values_new(lattice, scaled, n, 0, ctx);
    if (positive)
        return a;
    for (slong i = 0; i < n; i++)
        scaled[i] = fabs(scaled[i]);
    a.sizes = jack_values_new(lattice, scaled, n, 0, ctx);
    return a;
}

static void argument_free(argument *a)
{
    if (a->sizes != a->values)
        g_free(a->sizes);
    g_free(a->values);
}

qn_float_sum qn_float_branching_sum(const qn_pfq *pfq, const qn_lattice *lattice, const double *x,
                                    slong x_rank, const double *y, slong y_rank,
                                    const qn_context *ctx)
{
    argument at_x = argument_new(lattice, x, x_rank, ctx);
    argument at_y = argument_new(lattice, y, y_rank, ctx);
    double scale = at_x.scale * at_y.scale, largest = 0;
    g_autofree double *coefficients = coefficients_new(lattice, pfq, &scale, 0);
    g_autofree double *terms = sums_by_degree(lattice, coefficients, at_x.values, at_y.values, 0);
    for (slong i = 1; i < lattice->count; i++) {
        coefficients[i] = fabs(coefficients[i]);
        largest = MAX(largest, coefficients[i]);
    }
    g_autofree double *sizes = sums_by_degree(lattice, coefficients, at_x.sizes, at_y.sizes, 0);

    /* The rounding of an eigenvalue counts once for each cell; most others add up at random. */
    qn_float_sum result = {.degree = lattice->job.degree, .error = largest * UNDERFLOW};
    for (slong k = lattice->job.degree; k > 0; k--) {
        result.sum += terms[k];
        double roundings = (double)(8 + pfq->p + pfq->q + x_rank + y_rank + (y ? 5 : 3) * k);
        result.error += sizes[k] * roundings * QN_ROUNDOFF;
    }
    argument_free(&at_x);
    argument_free(&at_y);
    return result;
}
