#include "cli/frame/cli.h"

#include <quench/capacity.h>

static const cli_option options[] = {
    {.name = "n", .argument = "N", .help = "The number of complex weights."},
    {.name = "patterns", .argument = "P", .help = "The number of random patterns to store."},
    {0}};

static qn_status run(cli *c)
{
    cli_require(c, "n");
    cli_require(c, "patterns");
    ulong n = cli_integer(c, "n", 0, 1, QN_MAX_PATTERNS);
    ulong patterns = cli_integer(c, "patterns", 0, 1, QN_MAX_PATTERNS);
    QN_TRY(cli_status(c));

    fmpq_t free_chance, real_chance;
    fmpq_init(free_chance);
    fmpq_init(real_chance);
    qn_status status = qn_storage_probability(free_chance, QN_FREE, n, patterns, &c->error);
    if (status == QN_OK)
        status = qn_storage_probability(real_chance, QN_REAL_CONSTRAINED, n, patterns, &c->error);
    if (status == QN_OK)
        status = cli_print(c, json_pack("{s:o, s:o}", "p_free", cli_json_rational(c, free_chance),
                                        "p_real", cli_json_rational(c, real_chance)));
    fmpq_clear(free_chance);
    fmpq_clear(real_chance);
    return status;
}

const cli_tool cli_tool_capacity = {
    .name = "capacity",
    .summary = "storage capacity of complex perceptrons, free and real-constrained",
    .example = "quench capacity --n 4 --patterns 5",
    .options = {options},
    .run = run};
