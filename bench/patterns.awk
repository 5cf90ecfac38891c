# awk -v n=N -v count=P -f patterns.awk: P patterns of N complex Gaussian entries, by Box and Muller.
BEGIN {
    srand(1)
    for (p = 0; p < count; p++)
        for (j = 1; j <= n; j++) {
            radius = sqrt(-log(1 - rand()))
            angle = 8 * atan2(1, 1) * rand()
            printf "%.17g,%.17g%s", radius * cos(angle), radius * sin(angle), j < n ? "," : "\n"
        }
}
