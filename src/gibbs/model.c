#include "gibbs/model.h"
#include "gibbs/dense.h"

#include <math.h>
#include <sys/mman.h>

qn_status qn_gibbs_new(qn_gibbs **model, const qn_terms *list, const qn_context *ctx, qn_error *err)
{
    enum { BYTES_A_TERM = 64 };
    *model = NULL;
    if (qn_terms_qubits(list) > QN_GIBBS_MAX_QUBITS) {
        bool sites = list->algebra == QN_MAJORANA;
        return qn_fail(err, QN_LIMIT, "%u %s: the limit for thermal states is %d", list->n,
                       sites ? "sites" : "qubits", (sites ? 2 : 1) * QN_GIBBS_MAX_QUBITS);
    }
    QN_TRY(qn_require_memory(BYTES_A_TERM * (double)list->count, "the list of terms", err));

    qn_gibbs *made = g_new0(qn_gibbs, 1);
    made->ctx = ctx;
    qn_blocks_find(&made->blocks, list);
    made->layout = qn_layout_of(&made->blocks);
    made->transform = qn_transform_new(&made->blocks, &made->layout);
    *model = made;
    return QN_OK;
}

void qn_gibbs_free(qn_gibbs *model)
{
    if (model == NULL)
        return;
    qn_transform_free(model->transform);
    g_free(model->blocks.terms);
    g_aligned_free(model->work);
    g_free(model->correlations);
    g_free(model->correlated);
    g_free(model);
}

qn_gibbs_shape qn_gibbs_get_shape(const qn_gibbs *model)
{
    return (qn_gibbs_shape){model->layout.field, qn_gibbs_block_count(model), model->layout.size};
}

/* Large pages make the first touch of a large matrix, and walks along its rows, much cheaper. */
static double *allocate(size_t bytes)
{
    enum { CACHE_LINE = 64, LARGE_PAGE = 2 << 20 };
    bool large = bytes / LARGE_PAGE >= 8;
    double *memory = g_aligned_alloc(1, bytes, large ? LARGE_PAGE : CACHE_LINE);
#ifdef MADV_HUGEPAGE
    if (large)
        madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

qn_status qn_gibbs_reserve(qn_gibbs *model, size_t length, qn_error *err)
{
    if (length <= model->work_length)
        return QN_OK;
    bool first = model->work == NULL;
    g_clear_pointer(&model->work, g_aligned_free);
    model->work_length = 0;

    g_autofree char *what =
        g_strdup_printf("a symmetry block of %zu rows", qn_dense_size(&model->layout));
    double bytes = (double)length * sizeof(double);
    QN_TRY(first ? qn_require_blas_memory(bytes, what, err) : qn_require_memory(bytes, what, err));
    model->work = allocate(length * sizeof(double));
    model->work_length = length;
    return QN_OK;
}

qn_status qn_gibbs_check(const qn_gibbs *model, const double *t, double beta, qn_error *err)
{
    double sum = 0;
    for (size_t a = 0; a < model->blocks.count; a++)
        sum += fabs(t[a]);
    if (!(sum * fmax(beta, 1) < 1e150))
        return qn_fail(err, QN_BAD_INPUT,
                       "the couplings, and beta times them, must be finite and below 1e150");
    return QN_OK;
}

qn_status qn_gibbs_diagonalise(qn_gibbs *model, qn_eigensystem *system, const double *t,
                               size_t block, bool vectors, qn_error *err)
{
    const qn_layout *layout = &model->layout;
    size_t dense = qn_dense_length(layout);
    size_t size = qn_dense_size(layout);
    QN_TRY(qn_gibbs_reserve(model, dense + qn_dense_work(layout, vectors) + layout->length + size,
                            err));
    system->vectors = model->work;
    system->spare[0] = system->vectors + dense;
    system->spare[1] = system->spare[0] + dense;
    system->hermitian = system->spare[0] + qn_dense_work(layout, vectors);
    system->values = system->hermitian + layout->length;

    qn_transform_build(model->transform, system->hermitian, t, 1, block);
    qn_dense_from_hermitian(layout, system->vectors, system->hermitian);
    return qn_dense_diagonalise(layout, system->values, system->vectors, vectors, system->spare[0],
                                err);
}
