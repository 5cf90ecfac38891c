# Copies a page, with the lists that `quench --list-options` and `--list-tools` print in place of
# the lines @OPTIONS@ and @TOOLS@. Usage: LISTS | awk -f options.awk - PAGE.in

BEGIN { FS = "\t" }

# mdoc wants each sentence on its own line, and no line longer than 80.
function prose(text,    words, count, i, line, out) {
    gsub(/\\/, "\\\\e", text)
    count = split(text, words, " ")
    for (i = 1; i <= count; i++) {
        if (line != "" && (length(line words[i]) > 76 || line ~ /[^.][.]$/)) {
            out = out line "\n"
            line = ""
        }
        line = line (line != "" ? " " : words[i] ~ /^[.']/ ? "\\&" : "") words[i]
    }
    return out line "\n"
}

FILENAME == "-" && /^--/ {
    argument = $2 == "" ? "" : ($2 ~ /\|/ ? " Cm \\&" : " Ar \\&") $2
    options = options ".It Fl " substr($1, 2) argument "\n" prose($3)
    next
}
FILENAME == "-" { tools = tools ".It Xr quench-" $1 " 1\n" prose($2); next }
$0 == "@OPTIONS@" { printf ".Bl -tag -width Ds\n%s.El\n", options; next }
$0 == "@TOOLS@" { printf ".Bl -tag -width quench-weingarten(1)\n%s.El\n", tools; next }
{ print }
