The options that long jobs share; tabulate.t and moments.t show shards and checkpoints at work.
$ quench tabulate --order 2 --shard 3
@EX@

$ quench tabulate --order 2 --shard 0/2
@EX@

$ quench tabulate --order 2 --shard 3/2
@EX@

$ quench tabulate --merge --shard 1/2 part
@EX@

$ quench tabulate --merge
@EX@

A checkpoint is removed at the end, so it may not be the output or any other file.
$ quench tabulate --order 2 --checkpoint table -o ./table
@EX@

$ ln -s table link; quench tabulate --order 2 --checkpoint table -o link
@EX@

$ echo kept >notes; quench tabulate --order 2 --checkpoint notes; cat notes
@EX@

$ quench tabulate --order 2 --checkpoint absent/saved
@EX@

$ quench moments --power 22 --q 8 --threads 1
@EX@
