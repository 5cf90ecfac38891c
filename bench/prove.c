/* time_prove STATEMENT [RANGE...]: decides one claim. */
#include "timer.h"

#include <quench/prove.h>
#include <quench/quantities.h>

static qn_status decide(void *claim, qn_error *err)
{
    qn_proof proof;
    qn_proof_init(&proof);
    qn_status status =
        qn_prove(&proof, claim, &(qn_prove_options){.supplier = qn_quench_quantities}, err);
    if (status == QN_OK && proof.verdict == QN_VERDICT_UNDECIDED)
        status = qn_fail(err, QN_UNDECIDED, "%s", proof.reason);
    qn_proof_clear(&proof);
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return EXIT_FAILURE;
    return bench_time(decide,
                      &(qn_claim){.statement = argv[1], .ranges = (const char *const *)argv + 2});
}
