#include "core/random.h"

#include <Random123/philox.h>
#include <glib.h>
#include <gsl/gsl_randist.h>
#include <string.h>

static uint64_t next_word(qn_random *stream)
{
    if (stream->words_left == 0) {
        philox4x64_ctr_t counter = {{stream->block++, stream->item, 0, 0}};
        philox4x64_key_t key = {{stream->seed, stream->purpose}};
        philox4x64_ctr_t words = philox4x64(counter, key);
        memcpy(stream->words, words.v, sizeof stream->words);
        stream->words_left = 4;
    }
    return stream->words[--stream->words_left];
}

static unsigned long next_integer(void *stream)
{
    return next_word(stream) >> 32;
}

static double next_double(void *stream)
{
    return (double)(next_word(stream) >> 11) * 0x1p-53;
}

static const gsl_rng_type philox = {.name = "philox4x64",
                                    .max = UINT32_MAX,
                                    .size = sizeof(qn_random),
                                    .get = next_integer,
                                    .get_double = next_double};

gsl_rng *qn_random_start(qn_random *stream, uint64_t seed, const char *purpose, uint64_t item)
{
    *stream = (qn_random){
        .rng = {&philox, stream}, .seed = seed, .purpose = g_str_hash(purpose), .item = item};
    return &stream->rng;
}

double qn_random_normal(gsl_rng *rng)
{
    /* The ziggurat is quicker, but takes only 24 bits of a word. */
    return gsl_ran_gaussian(rng, 1);
}
