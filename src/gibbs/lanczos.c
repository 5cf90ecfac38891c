/* The ends of a spectrum by the Lanczos method, in single precision. */
#include "gibbs/exponential.h"

#include <cblas.h>
#include <glib.h>
#include <lapacke.h>
#include <math.h>

enum { MAX_STEPS = 32 };

/* y += A x, where vectors have a plane for each unit, like matrices. */
static void multiply_add(const qn_layout *layout, float *y, const float *planes, const float *x)
{
    size_t size = layout->size;
    for (unsigned u = 0; u < layout->planes; u++) {
        for (unsigned w = 0; w < layout->planes; w++)
            cblas_sgemv(CblasColMajor, CblasNoTrans, (int)size, (int)size,
                        qn_units_negate(u, w) ? -1.0F : 1.0F, planes + u * layout->stride * size,
                        (int)layout->stride, x + w * size, 1, 1, y + (u ^ w) * size, 1);
    }
}

/* Fills in the tridiagonal matrix, and returns its order. The last off-diagonal entry is the norm
   of what is left over. */
static unsigned tridiagonalise(const qn_layout *layout, double *diagonal, double *off,
                               const float *planes, unsigned steps)
{
    size_t count = layout->planes * layout->size;
    int length = (int)count;
    g_autofree float *vectors = g_new0(float, 2 * count);
    float *current = vectors;
    float *next = vectors + count;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < count; i++)
        current[i] = (float)(int32_t)g_rand_int(random);
    cblas_sscal(length, 1 / cblas_snrm2(length, current, 1), current, 1);

    for (unsigned k = 0;; k++) {
        multiply_add(layout, next, planes, current);
        diagonal[k] = cblas_sdot(length, current, 1, next, 1);
        cblas_saxpy(length, (float)-diagonal[k], current, 1, next, 1);
        off[k] = cblas_snrm2(length, next, 1);
        if (k + 1 == steps || off[k] <= 1e-6 * off[0])
            return k + 1;
        cblas_sscal(length, (float)(1 / off[k]), next, 1);
        cblas_sscal(length, (float)-off[k], current, 1);
        float *swap = current;
        current = next;
        next = swap;
    }
}

qn_spectral_range qn_lanczos_range(const qn_layout *layout, const double *a, unsigned steps,
                                   double *scratch)
{
    float *planes = (float *)scratch;
    for (unsigned u = 0; u < layout->planes; u++)
        qn_hermitian_unfold(layout, planes + u * layout->stride * layout->size, a, u);

    double ritz[MAX_STEPS];
    double off[MAX_STEPS];
    double vectors[MAX_STEPS * MAX_STEPS];
    double work[2 * MAX_STEPS];
    unsigned order = tridiagonalise(layout, ritz, off, planes, steps);
    double rest = off[order - 1];
    if (LAPACKE_dstev_work(LAPACK_COL_MAJOR, 'V', (int)order, ritz, off, vectors, (int)order, work))
        return (qn_spectral_range){INFINITY, 0};

    /* Each Ritz value is widened by its residual. */
    double below = -ritz[0] + rest * fabs(vectors[order - 1]);
    double above = ritz[order - 1] + rest * fabs(vectors[order * order - 1]);
    return (qn_spectral_range){(1 + 1e-4) * fmax(below, above), ritz[0]};
}
