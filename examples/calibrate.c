/* The learner's coefficient c1 at n = 32, beta = 1/4, to 30 digits.

   cc calibrate.c $(pkg-config --cflags --libs quench) */
#include <quench/calibration.h>

#include <stdlib.h>

int main(void)
{
    fmpq_t beta;
    qn_calibration point;
    fmpq_init(beta);
    fmpq_set_si(beta, 1, 4);
    qn_calibration_init(&point);

    qn_error err;
    qn_status status = qn_calibrate(&point, 32, beta, QN_ORDER_DEFAULT, QN_PROXY_PAPER, NULL, &err);
    if (status == QN_OK) {
        qn_number c1 = {0};
        qn_number_set_fmpq(&c1, point.rational[QN_CAL_C1], 30);
        printf("c1 = %s\n", c1.decimal);
        qn_number_clear(&c1);
    } else {
        fprintf(stderr, "%s\n", err.message);
    }

    qn_calibration_clear(&point);
    fmpq_clear(beta);
    flint_cleanup_master();
    return status == QN_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
