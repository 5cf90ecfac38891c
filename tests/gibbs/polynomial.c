#include "gibbs/exponential.h"
#include "harness.h"

#include <math.h>

static double value_at(const qn_nested_polynomial *p, unsigned levels, double x)
{
    double known[4] = {x, x * x, 0, 0};
    for (unsigned k = 0; k <= levels; k++) {
        double a = 0;
        double b = 0;
        double c = 0;
        for (unsigned i = 0; i < 4; i++) {
            a += p->steps[k].a[i] * known[i];
            b += p->steps[k].b[i] * known[i];
            c += p->steps[k].c[i] * known[i];
        }
        known[k == 0 ? 2 : 3] = a * b + c;
    }
    return p->constant + known[3];
}

TEST_LOOP(polynomials_keep_their_bound_at_every_radius, 2)
{
    enum { RADII = 3000, POINTS = 100 };
    unsigned levels = 1 + (unsigned)_i;
    for (unsigned i = 0; i <= RADII; i++) {
        double share = pow((double)i / RADII, 2);
        double radius = QN_EXP_LEAST_RADIUS * (1 - share) + QN_EXP_LARGEST_RADIUS * share;
        qn_nested_polynomial p = qn_exp_polynomial(levels, radius);
        double allowed = qn_exp_polynomial_error(levels, radius) + 1e-15 + 1e-13 * radius;
        for (unsigned k = 0; k <= POINTS; k++) {
            double x = cos(G_PI * k / POINTS);
            double error = fabs(value_at(&p, levels, x) - exp(radius * x));
            ASSERT(error <= allowed, "radius %g, x = %g: %g > %g", radius, x, error, allowed);
        }
    }
}
