/* The coefficients of a near-best polynomial for the exponential, in a form cheap to evaluate. */
#include "gibbs/exponential.h"

#include <glib.h>
#include <math.h>

enum { MAX_DEGREE = 4 * QN_MAX_POWER, EXTRA_TERMS = 16 };

/* The Chebyshev coefficients of exp(r x) are 2 I_k(r) <= 2 (r/2)^k / k! exp(r^2 / (4k + 4)), and
   fall at least as fast as the powers of r / (2k + 2). */
double qn_exp_polynomial_error(unsigned s, double radius)
{
    unsigned k = 4 * s + 1;
    double bound = 2 * exp(radius * radius / (4 * k + 4)) / (1 - radius / (2 * k + 2));
    for (unsigned i = 1; i <= k; i++)
        bound *= radius / (2 * i);
    return bound;
}

/* Economises the Taylor series: takes away multiples of T_k, from the top down to degree + 1. */
static void economised_series(double *p, unsigned degree, double radius)
{
    p[0] = 1;
    for (unsigned k = 1; k <= degree + EXTRA_TERMS; k++)
        p[k] = p[k - 1] * (radius / k);
    for (unsigned k = degree + EXTRA_TERMS; k > degree; k--) {
        double term = p[k];
        for (unsigned j = k; j >= 2; j -= 2) {
            term *= -(double)(j * (j - 1)) / (k * k - (j - 2) * (j - 2));
            p[j - 2] -= term;
        }
    }
}

/* The polynomial of the given degree whose square agrees with p from that degree up to twice it. */
static void leading_root(double *root, const double *p, unsigned degree)
{
    root[degree] = sqrt(p[(size_t)2 * degree]);
    for (unsigned k = degree; k-- > 0;) {
        double rest = p[degree + k];
        for (unsigned i = k + 1; i < degree; i++)
            rest -= root[i] * root[degree + k - i];
        root[k] = rest / (2 * root[degree]);
    }
}

static double square_coefficient(const double *root, unsigned k)
{
    double sum = 0;
    for (unsigned i = 0; i <= k; i++)
        sum += root[i] * root[k - i];
    return sum;
}

/* U^2 matches the upper half of p whatever is added to its constant term. Adding `shift` > 0 makes
   the leading coefficient of U^2 - p positive, so that V^2 can match the upper half of that.
   Returns the size of U + V, whose square measures the cancellation. */
static double split(qn_split_polynomial *out, const double *p, unsigned s, double shift)
{
    double excess[2 * QN_MAX_POWER + 1] = {0};
    leading_root(out->u, p, 2 * s);
    out->u[0] += shift;
    for (unsigned k = 0; k <= 2 * s; k++)
        excess[k] = square_coefficient(out->u, k) - p[k];
    leading_root(out->v, excess, s);

    double size = 0;
    for (unsigned k = 0; k <= s; k++) {
        out->f[k] = square_coefficient(out->v, k) - excess[k];
        size += fabs(out->u[k]) + fabs(out->v[k]);
    }
    return size;
}

qn_split_polynomial qn_exp_polynomial(unsigned s, double radius)
{
    static const double shifts[] = {0.3, 1, 3, 8, 20};
    double p[MAX_DEGREE + EXTRA_TERMS + 1] = {0};
    economised_series(p, 4 * s, radius);

    qn_split_polynomial best = {0};
    double least = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(shifts); i++) {
        qn_split_polynomial trial = {0};
        double size = split(&trial, p, s, shifts[i]);
        if (size < least) {
            least = size;
            best = trial;
        }
    }
    return best;
}
