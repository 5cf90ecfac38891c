/* The name in a shard file, from which a merge learns which moment it has. */
#include <quench/moments.h>

#include <glib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *name = g_strndup((const char *)bytes, size);
    fmpq_t sum;
    fmpq_poly_t moment;
    fmpq_init(sum);
    fmpq_poly_init(moment);
    qn_moment_spec spec;
    qn_moment_from_job(moment, &spec, &(qn_job_result){.name = name, .length = 1, .sums = sum},
                       NULL);
    fmpq_poly_clear(moment);
    fmpq_clear(sum);
    return 0;
}
