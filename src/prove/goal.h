/* Goals, and the methods that decide them. No method refutes a claim by itself: it offers a point,
   and the claim as the user wrote it is evaluated there afresh. */

#ifndef QUENCH_PROVE_GOAL_H
#define QUENCH_PROVE_GOAL_H

#include "prove/constant.h"
#include "prove/evaluate.h"

typedef struct {
    term f;
    int signs; /* those that f is to have */
} condition;

#define MAX_CONDITIONS 24

/* At every point of the variables' domains where all the terms are defined, one of the conditions
   holds. The first is what is to be shown, and the others are the assumptions, negated. */
typedef struct {
    condition any[MAX_CONDITIONS];
    size_t count;
    bool faithful; /* a point against the goal may be one against the claim */
    /* If so, the claim's variables in terms of the goal's. */
    term origin[CLAIM_SLOTS];
    size_t origin_count;
    bool total; /* the terms are defined at every point, if the claim is */
    int depth;  /* of the guesses that led here */
} goal;

typedef enum {
    HOLDS,
    FAILS, /* the goal is false, so no other method need try */
    OPEN
} outcome;

/* What the reason for a proof names. */
typedef enum {
    USED_ALGEBRA,
    USED_ROOTS,
    USED_BISECTION,
    USED_EXPANSIONS,
    USED_MONOTONY,
    USED_CASES,
    USED_INDUCTION,
    USED_Z3,
    USED_COUNT
} ingredient;

typedef struct smt_solver smt_solver;

typedef struct {
    term_store *store;
    int effort;   /* each step multiplies the budgets of the searches */
    bool starved; /* a search ran out of its budget, so more effort may help */
    slong fuel;   /* in boxes: what the guesses of the current method may still spend */
    int nesting;
    unsigned used;
    GHashTable *settled; /* outcomes of goals with one condition */
    smt_solver *smt;
    /* Says whether the point is a counterexample to the claim, and keeps it if so. */
    bool (*confirm)(const term *point, void *data);
    void *confirm_data;
    bool refuted;
} prover;

/* The variables of a goal, in the order of their slots. */
typedef struct {
    term at[SLOT_COUNT];
    size_t count;
    guint32 slots;
} variables;

/* ---- goal.c ---- */

variables qn_goal_variables(const goal *g);
goal qn_goal_substitute(const goal *g, term variable, term value);
/* The goal on another domain of one variable. */
goal qn_goal_restrict(const goal *g, term variable, const domain *range);
/* A goal that would be enough to prove g, but whose failure means nothing. */
goal qn_goal_lemma(const goal *g, term f, int signs);
/* A tape whose first roots are the terms of the conditions. */
tape *qn_goal_tape(const goal *g, const term *more, size_t more_count);
/* After a run of that tape: whether the goal is true, or false, all over the box. */
outcome qn_goal_on_tape(const goal *g, const tape *t);
/* Decides the goal exactly at a point (values by slot; NULL for any), and offers it if it fails. */
outcome qn_goal_at(prover *p, const goal *g, const term *values);
/* Tries simple points. Sets *seen, if asked, to the signs that the first term had. */
outcome qn_goal_probe(prover *p, const goal *g, int *seen);

static inline bool prover_must_stop(const prover *p)
{
    return p->refuted || qn_store_is_spent(p->store);
}

/* base, and 2^growth times as much for each step of effort. */
static inline slong prover_budget(const prover *p, slong base, int growth)
{
    return base << MIN(growth * p->effort, 40);
}

/* Charges work to the fuel if the goal is a guess, and says whether it may go on. */
static inline bool prover_spend(prover *p, const goal *g, slong boxes)
{
    p->fuel -= g->depth ? boxes : 0;
    p->starved |= g->depth && p->fuel <= 0;
    return !prover_must_stop(p) && (!g->depth || p->fuel > 0);
}

/* Breadth finds the plainest witness, and depth a narrow one among many near misses. So a search
   takes the oldest piece for a while, and then the newest for a while. */
static inline bool is_time_to_dive(slong step)
{
    return step % 400 >= 40 && step % 400 < 280;
}

/* The outcome of two goals that together are equivalent to one. */
static inline outcome both(outcome a, outcome b)
{
    return a == FAILS || b == FAILS ? FAILS : a == HOLDS ? b : a;
}

/* The outcome that a lemma gives to the goal that it would prove. */
static inline outcome if_proved(outcome lemma)
{
    return lemma == HOLDS ? HOLDS : OPEN;
}

/* ---- decide.c ---- */

void qn_prover_init(prover *p, term_store *store);
void qn_prover_clear(prover *p);
outcome qn_goal_decide(prover *p, const goal *original);
/* Proves that f has only these signs, whatever the assumptions of g. */
bool qn_prove_signs(prover *p, const goal *g, term f, int signs);

/* ---- the methods: each returns OPEN at once if the goal is not of its kind ---- */

typedef outcome method(prover *p, const goal *g, const variables *x);

method qn_by_roots;                                                      /* polynomial.c */
method qn_by_line;                                                       /* line.c */
method qn_by_boxes;                                                      /* box.c */
method qn_by_z3_exactly, qn_by_z3_loosely;                               /* smt.c */
method qn_by_monotony, qn_by_concavity, qn_by_minimum, qn_by_induction;  /* calculus.c */
method qn_by_factors, qn_by_logarithms, qn_by_scaling, qn_by_reciprocal; /* transform.c */
method qn_by_period, qn_by_renaming;
method qn_by_enumeration, qn_by_branches, qn_by_parity, qn_by_powers; /* cases.c */
method qn_by_empty_sums, qn_by_zero_lines, qn_by_peeling;

void qn_smt_free(smt_solver *smt);

#endif
