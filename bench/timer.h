/* Times a library call, for the programs that `make bench` runs. */
#ifndef QUENCH_BENCH_TIMER_H
#define QUENCH_BENCH_TIMER_H

#include <quench/core.h>

#include <glib.h>
#include <stdlib.h>

/* Repeats the call for about half a second, and prints the seconds that the quickest one took.
   Returns an exit status. */
static inline int bench_time(qn_status (*call)(void *data, qn_error *err), void *data)
{
    double best = G_MAXDOUBLE, total = 0;
    while (total < 0.5) {
        qn_error err;
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        if (call(data, &err) != QN_OK) {
            fprintf(stderr, "%s\n", err.message);
            return EXIT_FAILURE;
        }
        clock_gettime(CLOCK_MONOTONIC, &end);
        double seconds =
            (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
        best = MIN(best, seconds);
        total += seconds;
    }
    printf("%.4g\n", best);
    return EXIT_SUCCESS;
}

#endif
