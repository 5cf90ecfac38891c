/* HCIZ = prod_{p<n} p! det exp(a_i b_j) / (Delta(a) Delta(b)).

   Within a cluster of equal or close eigenvalues the rows (or columns) are replaced by their
   divided differences, which takes the cluster's own gaps out of Delta. They come from the Taylor
   series of exp(xy) about the centres of the two clusters. */
#include "haar/hciz_unitary.h"

#include <glib.h>
#include <math.h>

/* Eigenvalues this many bits closer than the scale on which exp(xy) varies are linked. */
#define LINK_BITS 16

/* Close eigenvalues that cost the plain determinant fewer bits than this are left apart. */
#define AFFORDABLE_BITS 400

typedef struct {
    slong first, size;
    acb_mat_t powers; /* divided differences of the powers of x - centre; the centre is x_first */
    mag_t tail;       /* see cluster_init */
} cluster;

typedef struct {
    acb_ptr values; /* reordered, cluster by cluster */
    slong n, count;
    cluster *clusters;
} clustering;

/* -log2 (|x - y| 2^scale), roughly; infinite if the balls overlap. */
static double closeness(const acb_t x, const acb_t y, slong scale)
{
    if (acb_overlaps(x, y))
        return INFINITY;
    acb_t gap;
    mag_t size;
    acb_init(gap);
    mag_init(size);
    acb_sub(gap, x, y, MAG_BITS);
    acb_get_mag(size, gap);
    double bits = -mag_get_d_log2_approx(size) - (double)scale;
    acb_clear(gap);
    mag_clear(size);
    return bits;
}

/* Moves next to x[0] all that a chain of links of at least `bits` joins to it, and returns how
   many that makes. Adds up in `loss` the bits that the links would cost. */
static slong gather(double *loss, acb_ptr x, slong n, slong scale, double bits)
{
    slong size = 1;
    for (slong i = 0; i < size; i++) {
        for (slong j = size; j < n; j++) {
            double link = closeness(x + i, x + j, scale);
            if (link >= bits) {
                *loss += link;
                acb_swap(x + size++, x + j);
            }
        }
    }
    return size;
}

/* Take X = 2^-scale, which is at most 1 and at most 1/|x| for every eigenvalue. By Cauchy's
   estimate the coefficient of u^r v^s in exp((x+u)(y+v) - xy) is at most e^3 X^-(r+s). With offsets
   at most rho, the i-th divided difference of u^r is at most 2^r rho^(r-i). So if theta = 2 rho/X
   is at most 1/2, the powers from i + K on add at most (2/X)^i 2 theta^K, and all of them at most
   (2/X)^i 2. `tail` is theta^K; chains of links keep theta far below 1/2. */
static void cluster_init(cluster *c, acb_srcptr x, slong scale, slong prec)
{
    qn_ball_spectrum offsets = {_acb_vec_init(c->size), c->size};
    for (slong i = 1; i < c->size; i++)
        acb_sub(offsets.values + i, x + i, x, prec);
    mag_init(c->tail);
    qn_ball_spectrum_bound(c->tail, offsets);
    mag_mul_2exp_si(c->tail, c->tail, scale + 1);
    slong extra = 1;
    if (mag_cmp_2exp_si(c->tail, -1) > 0) {
        mag_inf(c->tail);
    } else if (!mag_is_zero(c->tail)) {
        /* The entries themselves are smaller than the bound by about 2^i i!, on either side. */
        double bits = (double)(prec + 2 * c->size * (slong)FLINT_BIT_COUNT((ulong)c->size));
        extra = (slong)ceil(bits / fmax(1, -mag_get_d_log2_approx(c->tail)));
        mag_pow_ui(c->tail, c->tail, (ulong)extra);
    }
    acb_mat_init(c->powers, c->size, c->size - 1 + extra);
    qn_divided_powers(c->powers, offsets, prec);
    _acb_vec_clear(offsets.values, c->size);
}

static clustering clustering_new(qn_ball_spectrum x, slong scale, slong prec)
{
    clustering all = {_acb_vec_init(x.count), x.count, 0, g_new(cluster, (gsize)x.count)};
    _acb_vec_set(all.values, x.values, x.count);
    for (slong first = 0; first < all.n;) {
        acb_ptr rest = all.values + first;
        double loss = 0;
        slong size = gather(&loss, rest, all.n - first, scale, LINK_BITS);
        cluster *c = all.clusters + all.count++;
        *c = (cluster){.first = first, .size = loss > AFFORDABLE_BITS ? size : 1};
        cluster_init(c, rest, scale, prec);
        first += c->size;
    }
    return all;
}

static void clustering_clear(clustering *all)
{
    for (slong i = 0; i < all->count; i++) {
        acb_mat_clear(all->clusters[i].powers);
        mag_clear(all->clusters[i].tail);
    }
    g_free(all->clusters);
    _acb_vec_clear(all->values, all->n);
}

/* Multiplies by the gaps between eigenvalues of different clusters. */
static void multiply_gaps(acb_t product, const clustering *all, slong prec)
{
    acb_t gap;
    acb_init(gap);
    for (const cluster *c = all->clusters; c < all->clusters + all->count; c++) {
        for (slong j = c->first; j < c->first + c->size; j++) {
            for (slong i = 0; i < c->first; i++) {
                acb_sub(gap, all->values + j, all->values + i, prec);
                acb_mul(product, product, gap, prec);
            }
        }
    }
    acb_clear(gap);
}

/* The Taylor coefficients of f = exp((x+u)(y+v) - xy), from df/du = (y + v) f. */
static void fill_taylor(acb_mat_t t, const acb_t x, const acb_t y, slong prec)
{
    acb_one(acb_mat_entry(t, 0, 0));
    for (slong r = 0; r < acb_mat_nrows(t); r++) {
        for (slong s = r == 0; s < acb_mat_ncols(t); s++) {
            acb_ptr entry = acb_mat_entry(t, r, s);
            if (r == 0)
                acb_mul(entry, acb_mat_entry(t, 0, s - 1), x, prec);
            else
                acb_mul(entry, acb_mat_entry(t, r - 1, s), y, prec);
            if (r > 0 && s > 0)
                acb_add(entry, entry, acb_mat_entry(t, r - 1, s - 1), prec);
            acb_div_si(entry, entry, r > 0 ? r : s, prec);
        }
    }
}

typedef struct {
    clustering a, b;
    slong scale, prec;
    bool real;
} kernel;

/* The divided differences of exp((x+u)(y+v) - xy) over two clusters. */
static void fill_differences(acb_mat_t block, const kernel *k, const cluster *a, const cluster *b)
{
    acb_mat_t taylor, half, transposed;
    acb_mat_init(taylor, acb_mat_ncols(a->powers), acb_mat_ncols(b->powers));
    acb_mat_init(half, a->size, acb_mat_ncols(b->powers));
    acb_mat_init(transposed, acb_mat_ncols(b->powers), b->size);
    fill_taylor(taylor, k->a.values + a->first, k->b.values + b->first, k->prec);
    acb_mat_transpose(transposed, b->powers);
    acb_mat_mul(half, a->powers, taylor, k->prec);
    acb_mat_mul(block, half, transposed, k->prec);

    mag_t error;
    mag_init(error);
    for (slong i = 0; i < a->size; i++) {
        for (slong j = 0; j < b->size; j++) {
            mag_add(error, a->tail, b->tail);
            mag_mul_2exp_si(error, error, (k->scale + 1) * (i + j) + 7); /* 4 e^3 < 2^7 */
            qn_add_truncation_error(acb_mat_entry(block, i, j), error, k->real);
        }
    }
    mag_clear(error);
    acb_mat_clear(taylor);
    acb_mat_clear(half);
    acb_mat_clear(transposed);
}

static void fill_block(acb_mat_t matrix, const kernel *k, const cluster *a, const cluster *b)
{
    acb_t exponential;
    acb_init(exponential);
    acb_mul(exponential, k->a.values + a->first, k->b.values + b->first, k->prec);
    acb_exp(exponential, exponential, k->prec);
    acb_mat_t block;
    acb_mat_window_init(block, matrix, a->first, b->first, a->first + a->size, b->first + b->size);
    fill_differences(block, k, a, b);
    acb_mat_scalar_mul_acb(block, block, exponential, k->prec);
    acb_mat_window_clear(block);
    acb_clear(exponential);
}

/* The least e >= 0 with every |x| <= 2^e. */
static slong binary_scale(qn_ball_spectrum x)
{
    mag_t bound;
    mag_init(bound);
    qn_ball_spectrum_bound(bound, x);
    slong scale = mag_cmp_2exp_si(bound, 0) > 0 ? fmpz_get_si(MAG_EXPREF(bound)) : 0;
    mag_clear(bound);
    return scale;
}

qn_hciz_cost qn_hciz_determinant_cost(slong n)
{
    double size = (double)n;
    return (qn_hciz_cost){.products = size * size * (size + 40), .numbers = 12 * size * size};
}

void qn_hciz_determinant(acb_t value, qn_ball_spectrum a, qn_ball_spectrum b, slong prec)
{
    slong n = a.count;
    slong scale = MAX(binary_scale(a), binary_scale(b));
    kernel k = {clustering_new(a, scale, prec), clustering_new(b, scale, prec), scale, prec,
                _acb_vec_is_real(a.values, n) && _acb_vec_is_real(b.values, n)};
    acb_mat_t matrix;
    acb_mat_init(matrix, n, n);
    for (slong i = 0; i < k.a.count; i++)
        for (slong j = 0; j < k.b.count; j++)
            fill_block(matrix, &k, k.a.clusters + i, k.b.clusters + j);
    qn_scaled_determinant(value, matrix, prec);

    acb_t factor;
    acb_init(factor);
    acb_set_si(factor, n + 1);
    acb_barnes_g(factor, factor, prec); /* prod_{p<n} p! */
    acb_mul(value, value, factor, prec);
    acb_one(factor);
    multiply_gaps(factor, &k.a, prec);
    multiply_gaps(factor, &k.b, prec);
    acb_div(value, value, factor, prec);
    acb_clear(factor);
    acb_mat_clear(matrix);
    clustering_clear(&k.a);
    clustering_clear(&k.b);
}
