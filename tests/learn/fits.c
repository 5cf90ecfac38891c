#include "learn/fits.h"

void measure(experiment *e, double beta, double shots, uint64_t seed)
{
    qn_terms_clear(&e->data);
    ASSERT_OK(qn_thermal_terms(&e->data, NULL, &e->truth, beta, NULL, &err));
    if (shots > 0)
        ASSERT_OK(qn_add_shot_noise(&e->data, shots, seed, &err));
}

void measure_syk(experiment *e, unsigned n, double beta, double shots, uint64_t seed)
{
    qn_terms_clear(&e->truth);
    ASSERT_OK(qn_sample_syk(&e->truth, n, 4, seed, &err));
    measure(e, beta, shots, seed);
}

void learn(experiment *e, qn_learn_options options)
{
    qn_terms_clear(&e->found);
    ASSERT_OK(qn_learn(&e->found, &e->report, &e->data, e->data.beta, &options, NULL, &err));
    ASSERT_OK(qn_terms_distance(&e->rms, &e->max, &e->found, &e->truth, &err));
}

void experiment_clear(experiment *e)
{
    qn_terms_clear(&e->truth);
    qn_terms_clear(&e->data);
    qn_terms_clear(&e->found);
}
