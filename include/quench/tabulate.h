/* Computes the calibration tables afresh. docs/diagrams.md gives the method. */
#ifndef QUENCH_TABULATE_H
#define QUENCH_TABULATE_H

#include <quench/calibration.h>
#include <quench/job.h>

/* Sets table to the terms through this order, at most QN_CALIBRATION_MAX_ORDER, on all threads.
   Time and memory grow about sevenfold an order. On failure the table is unchanged. */
QN_API qn_status qn_tabulate(qn_calibration_table *table, ulong order, qn_proxy proxy,
                             const qn_context *ctx, qn_error *err);

/* Estimates the time of qn_tabulate on one thread, to a small factor, for any order. */
QN_API double qn_tabulate_seconds(ulong order);

/* The same work, or one shard of it, as a job that can resume. Every shard and every resumed run
   repeats the preparation, and needs the memory of the whole job. */
QN_API qn_status qn_tabulate_run(qn_job_result *result, ulong order, qn_proxy proxy,
                                 const qn_job_options *options, const qn_context *ctx,
                                 qn_error *err);

/* Reads the table off a whole or merged job. */
QN_API qn_status qn_tabulate_from_job(qn_calibration_table *table, const qn_job_result *result,
                                      qn_error *err);

#endif
