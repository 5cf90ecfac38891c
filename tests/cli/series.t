At n = 4, Z = cosh(z g) and Z_ann = exp(z^2 / 2).
$ for kind in annealed log-annealed quenched variance; do
>   quench series $kind --n 4 --order 6 --format json | jq -c '[.coefficients[].exact]'
> done
@EX@

$ quench series annealed --order 2 --q 2 --beta 3 --format json
@EX@

$ quench series log-annealed --order 2 --format csv
@EX@

$ quench series log-annealed --order 2 --n 8 --beta 1 --format csv
@EX@

$ quench series variance --order 3 --beta 1 --format json | jq -c '[.value.exact, .large_n]'
@EX@

$ quench series polymers --order 4 --n 6 --format csv
@EX@

$ quench series clusters --order 4 --q 2 --format csv
@EX@

$ diff <(quench series clusters --order 14 --format json | jq .coefficients) \
>      <(quench series log-annealed --order 14 --format json | jq .coefficients)

$ quench series clusters --order 14 --format json | jq -c '[.method, .equals_log_annealed]'
@EX@

$ quench series clusters --order 14 --method enumerated
@EX@

$ quench series quenched --order 40
@EX@

$ quench series quenchd --order 4
@EX@

$ quench series annealed --order 4 --q 3
@EX@

$ quench series polymers --order 4 --n 7
@EX@

$ quench series annealed --order 4 --method moments
@EX@

$ quench series clusters --order 4 --beta 1
@EX@
