$ quench expand P --n 4 --order 0; quench expand P --n 4 --order 3; quench expand P --n 4 --order 20
@EX@

$ quench expand Q --n 64 --order 1 --quartet 63,10,11,12 --format json
@EX@

At n = 4 the expectation is tanh(z g) / z.
$ quench expand V --n 4 --order 19 --proxy taylor | cut -d ' ' -f 1-5,18-
@EX@

$ quench expand V --n 4 --order 19 | awk '{print $NF}'
@EX@

$ quench expand V --n 4 --order 2 --format latex | grep -F polynomial
@EX@

The row m11 4 0 of the table, at n = 8, by way of both tools.
$ echo "g_0_1_2_3 * ($(quench expand V --n 8 --order 4))" | quench wick
@EX@

$ quench expand P --n 7 --order 2
@EX@

$ quench expand P --n 66 --order 2
@EX@

$ quench expand V --n 4 --order 20
@EX@

$ quench expand P --n 16 --order 8
@EX@

$ quench expand R --n 6 --order 2
@EX@

$ quench expand Q --n 6 --order 2 --quartet 0,1,2,6
@EX@

$ quench expand Q --n 6 --order 2 --quartet 0,1,2,2
@EX@

$ quench expand Q --n 6 --order 2 --quartet 0,1,2
@EX@

$ quench expand P --n 6 --order 2 --quartet 0,1,2,3
@EX@

$ quench expand Q --n 6 --order 2 --proxy taylor
@EX@
