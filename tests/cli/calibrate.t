The entries at order 1 are known by hand: m21 = -z sqrt(N2), and m12 is twice that.
$ quench calibrate --n 8 --order 1
@EX@

$ quench calibrate --order 1 --format json | jq -r '.m21.exact, .c1.exact'
@EX@

$ quench calibrate --beta 1/2 --order 2 --format json | jq -r '.m11.exact, .m12.exact'
@EX@

$ quench calibrate --beta 0 --format json | jq -c '[.m11, .m12, .c1, .c2] | map(.exact)'
@EX@

$ quench calibrate --n 8 --beta -0.5 --order 1 --digits 40 --format json | jq -c .m21
@EX@

$ quench calibrate --n 6 --beta 1/2 --order 1 --digits 4 --format csv
@EX@

$ quench calibrate --n 6 --order 1 --format latex | grep -F m21
@EX@

The order is the paper's, up to that of the table.
$ quench calibrate --n 6,8,10,64,66 --beta 1/4 --format json | jq -c '[.results[].order]'
@EX@

$ quench calibrate --n 1e30 --beta 1/4 --order 2 --digits 6 --format json | jq -r .m11.decimal
@EX@

The proxies first differ at order 4.
$ for order in 3 4; do for proxy in paper taylor; do
>   quench calibrate --n 8 --beta 1 --order $order --proxy $proxy --format json | jq -r .m11.exact
> done; done
@EX@

Lemma 7.7 first fails at beta = 0.077689 for n = 16.
$ quench calibrate --n 16 --beta 0.07768,0.07769,0.85,0.86,2 --format json |
> jq -c '.results[] | [.lemma_7_7, .corollary_7_8, .trusted]'
@EX@

A table of one's own; one of order 2 cannot tell the range.
$ quench tabulate --order 2 --proxy taylor -o own.txt
$ quench calibrate --n 8 --beta 1 --table own.txt --format json | jq -c '[.order, .proxy, .trusted]'
@EX@

$ quench calibrate --table own.txt --proxy paper
@EX@

$ quench calibrate --table own.txt --order 3
@EX@

$ sed 's/^m11 2 0 31/m11 2 0 32/' own.txt | quench calibrate --table -
@EX@

$ cp own.txt calibration-paper.txt; QUENCH_DATA_DIR=. quench calibrate
@EX@

$ printf '# quench calibration 1 order=2 proxy=paper\nm11 0 0 1\nm11 2 0 -1\nm22 0 0 1\n' >singular.txt
$ echo "# sha256 $(sha256sum <singular.txt | cut -c1-64)" >>singular.txt
$ quench calibrate --table singular.txt --n 6 --beta 1,6
@EX@

$ echo kept >out.txt; quench calibrate --n 15 --beta 1 -o out.txt; cat out.txt
@EX@

$ quench calibrate --n 4
@EX@

$ quench calibrate --n 8.5
@EX@

$ quench calibrate --n 8 --beta nan
@EX@

$ quench calibrate --n 1e2000
@EX@

$ quench calibrate --beta 1e-2000
@EX@
