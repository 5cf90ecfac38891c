Polynomials and values. The sixth moment is from an independent enumeration.

$ quench moments --power 6 --q 2
moment = 15/8*n^6 - 165/8*n^5 + 845/8*n^4 - 2215/8*n^3 + 350*n^2 - 160*n
$ quench moments --power 2,2 --connected --n 8 --format json
{"moment": {"exact": "140", "decimal": "140"}}
$ quench moments --power 8 --q 10 --n 10
moment = 105
$ quench moments --power 7
moment = 0
$ quench moments --power 14 --recompute | cmp - <(quench moments --power 14)

The table's make target gives the shipped rows.

$ quench moments --table --power 14 | grep '^4' | grep -cFxf - $QUENCH_SOURCE/data/moments.txt
1

Reduced moments and diagrams.

$ quench moments --power 4 --q 2 --reduced
moment    = 3/4*n^4 - 7/2*n^3 + 27/4*n^2 - 4*n
reduced   = (3*n^2 - 11*n + 16)/(n*(n - 1))
q_hermite = (3*n^2 - 11*n + 16)/(n*(n - 1))
eta       = (n^2 - 9*n + 16)/(n*(n - 1))
$ quench moments --power 2,2 --n 6 --reduced --format json | jq -c 'map_values(.exact)'
{"moment":"255","reduced":"17/15"}
$ quench moments --power 3,3 --n 6 --diagrams --format csv
word,crossings,multiplicity,weight
(aab)(bcc),0,6,0
(aba)(bcc),1,3,0
(abc)(abc),3,3,90
(abc)(acb),2,3,90
$ quench moments --power 8 --n 8 --diagrams --format json |
> jq '([.diagrams[] | .multiplicity * (.weight.exact | tonumber)] | add) == (.moment.exact | tonumber)'
true

Shards say what they are of.

$ seq 3 | parallel quench moments --power 6,4 --connected --n 10 --shard {}/3 -o part{}
$ quench moments --power 4,6 --connected --n 10 --reduced -o whole
$ quench moments --merge part? --reduced | cmp - whole
$ quench moments --merge part? --reduced --power 6,4 --q 4 | cmp - whole
$ quench moments --merge part? --n 12
quench moments: the options do not match the shards, which are of 'moments q=4 power=4;6 n=10'
[2]
$ quench moments --merge part1 part2
quench moments: ...missing...
[2]
$ quench moments --power 6,4 --n 10 --shard 3/3 -o product; quench moments --merge part1 part2 product
quench moments: ...does not match...
[2]
$ quench tabulate --order 1 --shard 1/1 -o table; quench moments --merge table
quench moments: the job 'tabulate ...' is not a moment
[2]

A run whose result is lost resumes from its checkpoint.

$ quench moments --power 8 --n 6 --checkpoint saved >/dev/full
quench moments: ...
[2]
$ quench moments --power 8 --n 6 --checkpoint saved -o again && quench moments --power 8 --n 6 | cmp - again
quench moments: 11 units came from the checkpoint

Refusals.

$ quench moments --power 4 --q 3
quench moments: q must be even and at least 2, not 3
[2]
$ quench moments --power ''
quench moments: --power needs a number, or a list such as 4,4
[2]
$ quench moments --power $(seq -s, 23)
quench moments: 23 traces: the limit is 22
[3]
$ quench moments --power 4 --n 2 --reduced
quench moments: with n = 2 below q = 4, X is 0 and has no reduced moments
[2]
$ quench moments --power 14 file
quench moments: 'file': files are read only with --merge
[2]
$ quench moments --power 4 --diagrams --shard 1/2
quench moments: ...--diagrams...--shard...
[2]
$ quench moments --power 4,4 --table
quench moments: --table takes one even power, and has a format of its own
[2]
$ quench moments --power 22 --q 12 --threads 1
quench moments: this would take about ...; --shard I/... cuts the job ...
[3]
$ quench moments --power 22 --q 12 --threads 1 --diagrams
quench moments: this would take about ...; --force starts it, and without --diagrams it can be cut up with --shard
[3]
$ quench moments --power 30
quench moments: total power 30: the limit is 22, with or without --shard; that takes about ...
[3]
