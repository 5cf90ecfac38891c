/* exp(-H) = p(-H / radius)^(2^squarings), where p is close to exp(radius x / 2^squarings). */
#include "gibbs/exponential.h"

#include <math.h>
#include <string.h>

enum { MATRICES = QN_MAX_POWER + 2 };

/* Single precision is good enough for an accuracy coarser than this. */
static const double single_accuracy = 1e-6;
static const double least_radius = 1e-3;

typedef struct {
    const qn_layout *layout;
    double *matrices[MATRICES]; /* H, H^2, .., H^s, and then free ones */
    double *scratch;
    unsigned s;
    double accuracy;
    bool single;
    double variance, radius, lowest;
} expansion;

size_t qn_exponential_work(const qn_layout *layout)
{
    return MATRICES * layout->length + qn_hermitian_scratch(layout);
}

double qn_exponential_cost(double radius, double accuracy)
{
    return fmax(3, 4 + log2(radius + least_radius)) * (accuracy >= single_accuracy ? 0.5 : 1);
}

/* A lower bound on log Tr exp(-H). Of all spectra with mean 0, this variance and this radius, the
   least is that with two values, of which the upper is the radius. */
static double least_log_z(const expansion *e)
{
    double square = e->radius * e->radius;
    double two_values = e->variance / e->radius + log(square / (square + e->variance));
    return fmax(fmax(two_values, 0), -e->lowest - log((double)e->layout->size));
}

/* An error d in each of 2^j factors gives 2^j d Tr exp(-(1 - 2^-j) H) in the trace norm, and that
   trace is at most Z^(1 - 2^-j). */
static int squarings_needed(const expansion *e, unsigned s)
{
    double log_z = least_log_z(e);
    for (int j = 0;; j++) {
        double radius = ldexp(e->radius, -j);
        if (radius <= 2 * s &&
            ldexp(qn_exp_polynomial_error(s, radius), j) * exp(-ldexp(log_z, -j)) <= e->accuracy)
            return j;
    }
}

static void multiply(const expansion *e, double *c, const double *a, const double *b)
{
    memset(c, 0, e->layout->length * sizeof *c);
    qn_hermitian_multiply_add(e->layout, c, a, b, e->single, e->scratch);
}

/* Each power also bounds the radius, as radius^(2s) <= tr H^(2s). */
static void add_power(expansion *e)
{
    unsigned s = ++e->s;
    double *power = e->matrices[s - 1];
    multiply(e, power, e->matrices[s / 2 - 1], e->matrices[s - s / 2 - 1]);
    double trace = (double)e->layout->size * qn_hermitian_mean_square(e->layout, power);
    e->radius = fmax(least_radius, fmin(e->radius, (1 + 1e-5) * pow(trace, 0.5 / s)));
}

/* The bound from the powers is loose for a large matrix, where the Lanczos method costs less than
   the product that it saves. An eigenvalue that it misses grows in the polynomial no faster than it
   would have grown in the Lanczos vectors, so as many steps as the degree keep the error small. */
static void estimate_radius(expansion *e)
{
    const qn_layout *layout = e->layout;
    e->variance = qn_hermitian_mean_square(layout, e->matrices[0]);
    e->radius = sqrt((double)layout->size * e->variance);
    if (layout->size < 256 || layout->size < (size_t)128 * layout->planes || e->radius < 1)
        return;
    unsigned steps = e->single ? 10 : 4 * QN_MAX_POWER;
    qn_spectral_range range = qn_lanczos_range(layout, e->matrices[0], steps, e->scratch);
    e->radius = fmin(e->radius, range.radius);
    e->lowest = range.lowest;
}

/* Leaves p(-H / radius) in matrices[0]. */
static void evaluate(const expansion *e, const qn_split_polynomial *p)
{
    unsigned s = e->s;
    double *const *m = e->matrices;
    double unit[QN_MAX_POWER + 1] = {1};
    for (unsigned k = 1; k <= s; k++)
        unit[k] = -unit[k - 1] / e->radius;

    /* U = low + x^s high, in m[s]. */
    qn_hermitian_sum halves[2] = {{m[s], p->u[0], {0}}, {m[s + 1], 0, {0}}};
    qn_hermitian_sum factors[3] = {
        {m[1], p->v[0], {0}}, {m[s], -p->v[0], {0}}, {m[0], p->f[0], {0}}};
    for (unsigned k = 1; k <= s; k++) {
        halves[0].weights[k - 1] = p->u[k] * unit[k];
        halves[1].weights[k - 1] = p->u[s + k] * unit[k] * unit[s];
        factors[0].weights[k - 1] = p->v[k] * unit[k];
        factors[1].weights[k - 1] = -p->v[k] * unit[k];
        factors[2].weights[k - 1] = p->f[k] * unit[k];
    }
    factors[0].weights[s] = factors[1].weights[s] = 1;

    qn_hermitian_combine(e->layout, halves, 2, m, s);
    qn_hermitian_multiply_add(e->layout, m[s], m[s - 1], m[s + 1], e->single, e->scratch);
    qn_hermitian_combine(e->layout, factors, 3, m, s + 1);
    qn_hermitian_multiply_add(e->layout, m[0], m[1], m[s], e->single, e->scratch);
}

const double *qn_exponential(const qn_layout *layout, double *log_scale, double *work,
                             double accuracy)
{
    expansion e = {.layout = layout, .scratch = work + MATRICES * layout->length, .s = 1};
    for (size_t k = 0; k < MATRICES; k++)
        e.matrices[k] = work + k * layout->length;
    e.single = accuracy >= single_accuracy;
    e.accuracy = accuracy;

    double mean = qn_hermitian_trace(layout, work);
    qn_hermitian_shift(layout, work, -mean);
    estimate_radius(&e);
    do
        add_power(&e);
    while (e.s < QN_MAX_POWER && squarings_needed(&e, e.s + 1) < squarings_needed(&e, e.s));

    int squarings = squarings_needed(&e, e.s);
    qn_split_polynomial p = qn_exp_polynomial(e.s, ldexp(e.radius, -squarings));
    evaluate(&e, &p);

    double *result = e.matrices[0];
    double *spare = e.matrices[1];
    *log_scale = 0;
    for (int j = 0; j < squarings; j++) {
        double trace = qn_hermitian_trace(layout, result);
        if (trace > 1e9) {
            qn_hermitian_sum normalised = {result, 0, {1 / trace}};
            qn_hermitian_combine(layout, &normalised, 1, &result, 1);
            *log_scale += log(trace);
        }
        multiply(&e, spare, result, result);
        *log_scale *= 2;
        double *swap = result;
        result = spare;
        spare = swap;
    }
    *log_scale -= mean;
    return result;
}
