/* The partitions that the branching rule runs over, laid out so that the first row is contiguous.
 */
#ifndef QUENCH_BRANCHING_H
#define QUENCH_BRANCHING_H

#include <quench/core.h>

/* P_lambda in `variables` variables, for the lambda of at most `degree` cells whose row i has at
   most caps[i] >= 1 cells. */
typedef struct {
    const slong *caps;
    slong rows, degree, variables;
    const fmpq *theta; /* 1 / alpha */
    bool last_only;    /* only the caps themselves are wanted */
} qn_branching_job;

typedef struct {
    double blocks, partitions;
    double steps; /* products in the innermost loop */
} qn_branching_size;

/* The partitions that share all rows but the first. Blocks form a tree: a child has one row more.
 */
typedef struct {
    int parent, first_child;
    int last_row, cells; /* of the shared rows */
    slong origin;        /* the partition whose first row is v has the index origin + v */
} qn_block;

typedef struct {
    qn_branching_job job;
    qn_branching_size size;
    qn_block *blocks;
    slong *starts; /* the blocks of partitions with h rows are starts[h - 1], ..., starts[h] - 1 */
    slong count;   /* of partitions */
    slong width;   /* the longest first row */
} qn_lattice;

/* Counts without taking memory. The steps are infinite if they pass `budget`. */
qn_branching_size qn_branching_measure(const qn_branching_job *job, double budget);

/* Refuses more than `budget` steps, or more memory than there is at `bytes_each` a partition. */
qn_status qn_lattice_init(qn_lattice *lattice, const qn_branching_job *job, double budget,
                          double bytes_each, qn_error *err);
void qn_lattice_clear(qn_lattice *lattice);

/* Some first rows in a block: first, ..., first + count - 1. */
typedef struct {
    slong first, count;
} qn_span;

#define QN_ANY_LEVEL 0

/* Sets parts[1], ..., parts[job.rows] to the shared rows of a block of partitions with `height`
   rows. Returns the first rows that matter in `level` variables, or all at QN_ANY_LEVEL. */
qn_span qn_lattice_open(const qn_lattice *lattice, slong *parts, slong block, slong height,
                        slong level);

/* The origin of the block with the shared rows parts[1], ..., parts[height - 1]. */
slong qn_lattice_origin(const qn_lattice *lattice, const slong *parts, slong height);

static inline slong qn_lattice_child(const qn_lattice *lattice, slong block, slong row)
{
    return row ? lattice->blocks[block].first_child + row - 1 : block;
}

#endif
