/* Integer partitions, and the characters of the symmetric groups. */
#ifndef QUENCH_PARTITION_H
#define QUENCH_PARTITION_H

#include <quench/core.h>

/* A view of parts[0] >= ... >= parts[length - 1] >= 1. It owns nothing and is passed by value. */
typedef struct {
    const int *parts;
    int length;
} qn_partition;

/* The largest |kappa| that qn_partition_make accepts. */
#define QN_MAX_PARTITION_SIZE 10000

/* Makes a view of `count` parts, without their trailing zeros. Refuses a negative or misordered
   part. Every other function trusts its partitions. */
QN_API qn_status qn_partition_make(qn_partition *kappa, const int *parts, slong count,
                                   qn_error *err);

/* Row i, counted from 0; rows past the last are empty. */
static inline int qn_partition_row(qn_partition kappa, int i)
{
    return i < kappa.length ? kappa.parts[i] : 0;
}

/* |kappa|, the number of cells. */
QN_API int qn_partition_size(qn_partition kappa);

/* The transpose of kappa, stored in `columns`, which has room for kappa's first row. */
QN_API qn_partition qn_partition_conjugate(int *columns, qn_partition kappa);

/* Whether each sum of first rows of kappa is at least that of mu. */
QN_API bool qn_partition_dominates(qn_partition kappa, qn_partition mu);

/* "3,1,1", and "0" for the empty partition. Free it with g_free. */
QN_API char *qn_partition_string(qn_partition kappa);

/* z_mu = prod r^(m_r) m_r!, where m_r parts equal r: the order of the centraliser in S_k. */
QN_API void qn_partition_centralizer(fmpz_t z, qn_partition mu);

/* The partitions of one size in at most `rows` rows, in decreasing lexicographic order:
   (k), (k-1,1), ... This order refines dominance. */
typedef struct qn_partition_list qn_partition_list;

#define QN_MAX_PARTITION_COUNT 10000000

/* Lists them; refuses more than QN_MAX_PARTITION_COUNT. Time and memory O(count * rows). */
QN_API qn_status qn_partition_list_new(qn_partition_list **list, int size, int rows, qn_error *err);

/* The same for those that `top` dominates. It comes first, unless it has too many rows, in which
   case the list is empty. */
QN_API qn_status qn_partition_list_below(qn_partition_list **list, qn_partition top, int rows,
                                         qn_error *err);
QN_API void qn_partition_list_free(qn_partition_list *list);
QN_API slong qn_partition_list_length(const qn_partition_list *list);

/* Entry `index`; the view lasts as long as the list. */
QN_API qn_partition qn_partition_list_at(const qn_partition_list *list, slong index);

/* The index of a partition of the list's size, or -1 if it is not listed. Time O(length). */
QN_API slong qn_partition_list_index(const qn_partition_list *list, qn_partition kappa);

#define QN_MAX_CHARACTER_DEGREE 50

/* Sets chi[i] to the irreducible character of S_k at cycle type mu, for the i-th of all p(k)
   partitions of k = |mu| <= QN_MAX_CHARACTER_DEGREE. Time O(k^2 p(k)), memory O(k p(k)). */
QN_API qn_status qn_characters(fmpz *chi, qn_partition mu, qn_error *err);

#endif
