Formats, on a result with single values and on one with a table.

$ quench capacity --kappa 0 --format json | jq -c '[.alpha_free, .alpha_real, .ratio | .exact]'
["4","4/3","1/3"]
$ quench capacity --kappa 1 --digits 5 --format json | jq -c .ratio
{"decimal":"0.74821","radius":"2.7e-6"}
$ quench capacity --n 4 --patterns 5,20 --format csv
patterns,p_free,p_free_exact,p_real,p_real_exact
5,1,,0.6875,11/16
20,0.179641723632813,11773/65536,0,
$ quench capacity --n 3 --patterns 5 --format latex
\begin{tabular}{lll}
name & value & exact \\
\hline
patterns & $5$ & \\
p\_free & $1$ & \\
p\_real & $0.0625$ & $\frac{1}{16}$ \\
...
\end{tabular}
$ quench capacity --kappa 1000 --digits 3 --format latex | grep alpha.*free
alpha\_free & $1.00 \times 10^{-6}$ & \\
$ quench capacity --n 150000 --patterns 200000 | grep real
p_real     = 0.5  (exactly 1/2)
basis_real = theorem (Cover's count)

Figures.

$ quench capacity --kappa 3 --plot a.svg -o /dev/null && quench capacity --plot a.pdf && head -c 4 a.pdf
%PDF
$ python3 -c 'import xml.dom.minidom as x; print(x.parse("a.svg").documentElement.tagName)'
svg
$ quench capacity --plot a.gif
quench capacity: a.gif: a figure's name ends in .svg, .pdf or .png
[2]
$ quench capacity --plot nowhere/a.svg
quench capacity: cannot write nowhere/a.svg: No such file or directory
[2]

Refusals.

$ quench capacity --kappa -1/10
quench capacity: kappa is negative: storage is then not a convex problem...
[2]
$ quench capacity
quench capacity: give --kappa, --load, or --n and --patterns
[2]
$ quench capacity --load 0
quench capacity: the load must be positive
[2]
$ quench capacity --load 1 --kappa 0 --digits 301
quench capacity: 301 digits: the limit for quadrature is 300
[3]
$ quench capacity --n 4 --patterns 5 --kappa 1
quench capacity: exact chances are known only at kappa = 0...
[2]
$ quench capacity --q 1/2
quench capacity: --as-printed is needed
[2]
$ quench capacity --as-printed --q 1 --kappa 0 --rho 1/2 --g-real 0 --g-free 1 --b 0
quench capacity: q must be in [0, 1)...
[2]
$ quench capacity --as-printed --q 1/2 --kappa 0 --rho 1/4 --g-real 0 --g-free 1 --b 1
quench capacity: the ratio has a pole at rho = 1/4, B' = 1
[2]
$ quench capacity --as-printed --q 0.9 --kappa 0 --rho 1/2 --g-real 9 --g-free 1 --b 0 | grep ^ratio
ratio        = 0
$ quench capacity --as-printed --q 1/2 --kappa 0 --g-real 0 --plot h.svg --sum 0,1
quench capacity: a heat map needs --sum LOW,HIGH, two of ...
[2]
$ quench capacity --n 1 --patterns ''
quench capacity: --patterns needs a number, or a list
[2]
