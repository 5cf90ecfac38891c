/* The size of an instance's couplings, from its expectations. */
#include "learn/profile.h"

#include <glib.h>
#include <math.h>

/* Data this many standard deviations from the ensemble's are not taken to come from it. */
static const double OUTLIER = 5;

/* Past this b the expectations have nearly stopped growing, and are no sign of larger couplings. */
static const double SATURATED = 2;

typedef struct {
    double residual, variance; /* of the observed log root mean square of U */
    qn_instance instance;
} misfit;

static misfit misfit_at(const qn_profile_table *table, const qn_observation *seen, double log_size)
{
    double size = exp(log_size);
    double beta = seen->beta * size;
    qn_profile profile = qn_profile_at(table, seen->n, beta);
    double signal = size * qn_profile_amplitude(&profile, seen->n, beta);
    double share = signal * signal / (signal * signal + seen->noise);
    if (!isnan(seen->skew)) {
        /* Noise leaves share^(3/2) of the skew. */
        double kept = share * sqrt(share);
        double skew = seen->beta * qn_sigma(seen->n, 4) * sqrt(share * seen->power) * seen->skew;
        signal *= exp(qn_profile_damping(seen->n, beta) * kept *
                      (kept * profile.value[QN_PROFILE_SKEW] - skew));
    }
    double scatter = share * profile.value[QN_PROFILE_SCATTER];
    double sampling = (1 - share * share) / (2 * (double)qn_quartet_count(seen->n));
    return (misfit){.residual = log(seen->power / (signal * signal + seen->noise)) / 2,
                    .variance = scatter * scatter + sampling + 1e-24,
                    .instance = {.size = size, .signal = signal, .profile = profile}};
}

/* Gauss-Newton steps to the most likely log size under a centred Gaussian prior. Returns -2 log of
   its likelihood, up to a constant. */
static double most_likely(qn_instance *instance, const qn_profile_table *table,
                          const qn_observation *seen, double prior_variance)
{
    const double step = 1e-4;
    double largest = fmax(log(SATURATED / (seen->beta * qn_profile_rate(seen->n))),
                          OUTLIER / sqrt(2 * (double)qn_quartet_count(seen->n)));
    double log_size = 0;
    for (int round = 0;; round++) {
        misfit here = misfit_at(table, seen, log_size);
        double slope = (here.residual - misfit_at(table, seen, log_size + step).residual) / step;
        double precision = 1 / prior_variance + slope * slope / here.variance;
        double move =
            (slope * here.residual / here.variance - log_size / prior_variance) / precision;
        move = fmin(CLAMP(move, -2, 2), largest - log_size);
        if (fabs(move) < 1e-10 || round == 40) {
            *instance = here.instance;
            instance->uncertainty = 1 / sqrt(precision);
            return here.residual * here.residual / here.variance +
                   log_size * log_size / prior_variance;
        }
        log_size += move;
    }
}

qn_instance qn_profile_match(const qn_profile_table *table, const qn_observation *seen)
{
    qn_instance typical;
    double cost = most_likely(&typical, table, seen, 0.5 / (double)qn_quartet_count(seen->n));
    typical.typical = cost <= OUTLIER * OUTLIER;
    if (typical.typical)
        return typical;
    qn_instance other;
    most_likely(&other, table, seen, 1);
    return other;
}
