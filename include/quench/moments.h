/* Gaussian moments of the SYK operator X = sum_I g_I Gamma_I, where I runs over the q-subsets of n
   Majorana sites, the g_I are independent standard Gaussians, Gamma_I^2 = 1 and Tr 1 = 1.
   docs/diagrams.md gives the method. */
#ifndef QUENCH_MOMENTS_H
#define QUENCH_MOMENTS_H

#include <quench/core.h>
#include <quench/job.h>

#include <flint/fmpq_poly.h>
#include <flint/fmpz_poly_q.h>

#define QN_MOMENT_MAX_POWER 22UL /* of all the traces together */
#define QN_MOMENT_MAX_TRACES 22UL
#define QN_MOMENT_MAX_Q 5000UL
#define QN_MOMENT_MAX_N 1000000000000000000UL

/* Names E[Tr X^powers[0] ... Tr X^powers[traces - 1]]. Powers may be odd or 0. */
typedef struct {
    ulong q; /* even, at least 2 */
    size_t traces;
    ulong powers[QN_MOMENT_MAX_TRACES];
    bool connected; /* the joint cumulant of the traces in place of their product */
    ulong n;        /* 0 keeps n symbolic */
} qn_moment_spec;

/* The sum of the powers. */
QN_API ulong qn_moment_total_power(const qn_moment_spec *spec);

/* Whether both are valid and name one moment, but for the order of the traces and the like. */
QN_API bool qn_moment_spec_equal(const qn_moment_spec *a, const qn_moment_spec *b);

/* Every result below is a polynomial in n, and a constant one if n is given. On failure it is
   unchanged. */

/* The moment, from the shipped table if it is there, and otherwise computed on all threads. */
QN_API qn_status qn_moment(fmpq_poly_t moment, const qn_moment_spec *spec, const qn_context *ctx,
                           qn_error *err);

/* Only looks in the shipped table, which leaves out the low powers: computing those is as quick. */
#define QN_MOMENT_FIRST_SHIPPED_POWER 14UL
QN_API qn_status qn_moment_lookup(fmpq_poly_t moment, bool *found, const qn_moment_spec *spec,
                                  const qn_context *ctx, qn_error *err);

/* Computes such a table afresh: the single traces up to this power, and the products up to 4 less.
   A row has q, the powers, and the coefficients of 1, n, n^2, ... */
QN_API qn_status qn_moment_table(char **text, ulong q, ulong power, const qn_context *ctx,
                                 qn_error *err);

/* Estimates the time to compute the moment afresh on one thread, roughly. Takes
   a millisecond or so, and up to a tenth of a second for q > 8. */
QN_API qn_status qn_moment_seconds(double *seconds, const qn_moment_spec *spec, qn_error *err);

/* Computes the moment afresh, or one shard of it, as a job that can resume. Time and memory grow
   about twentyfold with every 2 added to the total power. */
QN_API qn_status qn_moment_run(qn_job_result *result, const qn_moment_spec *spec,
                               const qn_job_options *options, const qn_context *ctx, qn_error *err);

/* Reads the moment, and which moment it is, off a whole or merged job. */
QN_API qn_status qn_moment_from_job(fmpq_poly_t moment, qn_moment_spec *spec,
                                    const qn_job_result *result, qn_error *err);

/* The reduced moment: the moment over C(n,q)^k, where 2k is the total power. Refuses n < q. */
QN_API qn_status qn_moment_reduce(fmpz_poly_q_t reduced, const fmpq_poly_t moment,
                                  const qn_moment_spec *spec, qn_error *err);

/* The q-Hermite approximation to the reduced moment of a single trace: the sum over chord diagrams
   of eta^crossings, where eta is the mean of (-1)^|I & J|. Refuses n < q. */
QN_API qn_status qn_moment_q_hermite(fmpz_poly_q_t approximation, fmpz_poly_q_t eta,
                                     const qn_moment_spec *spec, qn_error *err);

/* ---- The diagrams behind a moment ---- */

/* A class of Wick pairings: those with isomorphic crossing graphs, in which each trace is one more
   vertex, joined to the chords that leave it. */
typedef struct {
    ulong multiplicity; /* pairings in the class */
    /* One of them: word[i] numbers the chord at position i, by first appearance, and the positions
       run through the traces in turn. A trace may stand earlier or later than in the spec. */
    uint8_t chords, traces;
    uint8_t lengths[QN_MOMENT_MAX_POWER / 2];
    uint8_t word[QN_MOMENT_MAX_POWER];
} qn_diagram;

typedef struct {
    size_t count;
    qn_diagram *classes;
    fmpq_poly_struct *weights; /* of the classes, after qn_moment_diagrams; otherwise NULL */
} qn_diagram_list;

QN_API void qn_diagram_list_init(qn_diagram_list *list);
QN_API void qn_diagram_list_clear(qn_diagram_list *list);

/* Lists the classes, in a fixed order, such that the moment is the sum of multiplicity * weight.
   The list is empty if a power is 1 or the total is odd. It does not depend on q or n. */
QN_API qn_status qn_diagram_list_set(qn_diagram_list *list, const qn_moment_spec *spec,
                                     const qn_context *ctx, qn_error *err);

/* The sum, over a q-subset for each chord, of the product of traces that the word spells. Any
   pairing will do, listed or not, if it has no trace shorter than 2. n = 0 keeps n symbolic. */
QN_API qn_status qn_diagram_weight(fmpq_poly_t weight, const qn_diagram *diagram, ulong q, ulong n,
                                   qn_error *err);

/* Sets the list with its weights, and the moment, on all threads. */
QN_API qn_status qn_moment_diagrams(fmpq_poly_t moment, qn_diagram_list *list,
                                    const qn_moment_spec *spec, const qn_context *ctx,
                                    qn_error *err);

/* The number of pairs of chords that cross. */
QN_API ulong qn_diagram_crossings(const qn_diagram *diagram);

#endif
