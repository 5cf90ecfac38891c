The options that long jobs share; tabulate.t and moments.t show shards and checkpoints at work.
$ quench tabulate --order 2 --shard 3
quench tabulate: --shard takes I/N, such as 1/8, not '3'
[2]

$ quench tabulate --order 2 --shard 0/2
quench tabulate: I of --shard I/N must be at least 1, not 0
[2]

$ quench tabulate --order 2 --shard 3/2
quench tabulate: there is no shard 3/2: shards count from 1 to 2
[2]

$ quench tabulate --merge --shard 1/2 part
quench tabulate: --merge and --shard cannot be used together
[2]

$ quench tabulate --merge
quench tabulate: there are no shard files to merge
[2]

A checkpoint is removed at the end, but never a result or any other file.
$ ln -s table link; quench tabulate --order 2 --checkpoint table -o link; head -1 table
# quench calibration 1 order=2 proxy=paper

$ quench tabulate --order 2 --checkpoint /dev/null
quench tabulate: --checkpoint needs an ordinary file
[2]

$ echo kept >notes; quench tabulate --order 2 --checkpoint notes; cat notes
quench tabulate: notes:1: the line '# quench shard ...' is missing
kept

$ quench tabulate --order 2 --checkpoint absent/saved
quench tabulate: cannot write absent/saved: No such file or directory
[2]

$ quench moments --power 22 --q 8 --threads 1
quench moments: this would take about ... on 1 thread; --shard I/... cuts the job into parts of about an hour for --merge to join, and --force starts it as it is
[3]
