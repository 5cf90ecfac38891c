/* time_claims PATTERN [N]: checks the shipped claims that match, on instances of N sites. */
#include "timer.h"

#include <quench/claims.h>

typedef struct {
    const char *pattern;
    qn_check_options options;
} request;

static qn_status check_matching(void *data, qn_error *err)
{
    const request *job = data;
    qn_catalogue catalogue = {0};
    qn_checker *checker = NULL;
    const qn_context ctx = {.threads = 1};
    qn_status status = qn_catalogue_load(&catalogue, &ctx, err);
    if (status == QN_OK)
        status = qn_checker_new(&checker, &job->options, &ctx, err);
    for (size_t i = 0; status == QN_OK && i < catalogue.count; i++)
        if (qn_catalogue_entry_matches(catalogue.entries + i, job->pattern)) {
            qn_check_result result;
            status = qn_check(&result, checker, catalogue.entries + i, err);
            qn_check_result_clear(&result);
        }
    qn_checker_free(checker);
    qn_catalogue_clear(&catalogue);
    return status;
}

int main(int argc, char **argv)
{
    unsigned n = argc > 2 ? (unsigned)strtoul(argv[2], NULL, 10) : 0;
    request job = {argc > 1 ? argv[1] : "*", {.sizes = &n, .size_count = n > 0}};
    return bench_time(check_matching, &job);
}
