/* Finding the table in a text, and splitting its lines. */
#include "io/rows.h"

#include <string.h>

static void store_field(void *field, size_t length, void *data)
{
    qn_rows *rows = data;
    if (length == 0 && rows->separator == ' ')
        return;
    g_string_append_len(rows->storage, field, (gssize)length);
    g_string_append_c(rows->storage, '\0');
}

static void split_line(qn_rows *rows, const char *line, size_t length)
{
    g_autofree char *spaced = NULL;
    if (rows->separator == ' ' && memchr(line, '\t', length))
        line = spaced = g_strdelimit(g_strndup(line, length), "\t", ' ');
    g_string_truncate(rows->storage, 0);
    csv_set_delim(&rows->parser, (unsigned char)rows->separator);
    csv_parse(&rows->parser, line, length, store_field, NULL, rows);
    csv_fini(&rows->parser, store_field, NULL, rows);

    g_ptr_array_set_size(rows->fields, 0);
    size_t count = 0, skipped = 0;
    char *end = rows->storage->str + rows->storage->len;
    for (char *field = rows->storage->str, *next; field < end; field = next) {
        next = field + strlen(field) + 1;
        if (*g_strstrip(field) == '#')
            break;
        if (*field == '\0' && skipped < rows->margin && rows->fields->len == 0) {
            skipped++;
            continue;
        }
        g_ptr_array_add(rows->fields, field);
        if (*field)
            count = rows->fields->len;
    }
    rows->row.count = count;
    rows->row.fields = (char **)rows->fields->pdata;
}

/* Moves to the next line and returns its start, or NULL at the end. A comment is left out. */
static const char *take_line(qn_rows *rows, size_t *length)
{
    const char *line = rows->next;
    if (*line == '\0')
        return NULL;
    const char *end = strchrnul(line, '\n');
    rows->next = end + (*end == '\n');
    rows->row.line++;
    *length = (size_t)(end - line);
    for (const char *c = line; (c = memchr(c, '#', (size_t)(end - c))); c++)
        if (c == line || g_ascii_isspace(c[-1])) {
            *length = (size_t)(c - line);
            break;
        }
    return line;
}

const qn_row *qn_rows_next(qn_rows *rows)
{
    size_t length;
    for (const char *line; (line = take_line(rows, &length));) {
        split_line(rows, line, length);
        if (rows->row.count > 0)
            return &rows->row;
    }
    return NULL;
}

static size_t empty_margin(const qn_row *row)
{
    size_t margin = 0;
    while (margin < row->count && row->fields[margin][0] == '\0')
        margin++;
    return margin;
}

static size_t count_numeric(const qn_row *row)
{
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++)
        count += qn_field_is_numeric(row->fields[i]);
    return count;
}

static bool has_label(const qn_row *row, qn_label_test is_label)
{
    for (size_t i = 0; is_label && i < row->count; i++)
        if (is_label(row->fields[i]))
            return true;
    return false;
}

/* Data is mostly numbers, or a label and a number. */
static bool looks_like_data(const qn_row *row, qn_label_test is_label)
{
    size_t margin = empty_margin(row), numeric = count_numeric(row);
    return 2 * numeric > row->count - margin || (numeric > 0 && has_label(row, is_label));
}

/* Whether the true separator is still inside a field: the comma of "0 1 0,5" is a decimal one. */
static bool is_split_short(const qn_row *row, qn_label_test is_label)
{
    if (row->count == 1 && strpbrk(row->fields[0], ",;|"))
        return true;
    for (size_t i = 0; i < row->count; i++) {
        const char *blank = strpbrk(row->fields[i], " \t");
        if (blank && !(is_label && is_label(row->fields[i])) &&
            qn_field_is_numeric(blank + strspn(blank, " \t")) &&
            (i == 0 || qn_field_is_numeric(row->fields[i])))
            return true;
    }
    return false;
}

/* Sets the separator under which the line is data, if there is one. */
static bool find_separator(qn_rows *rows, const char *line, size_t length, qn_label_test is_label)
{
    for (const char *candidate = ";\t|, "; *candidate; candidate++) {
        if (*candidate != ' ' && !memchr(line, *candidate, length))
            continue;
        rows->separator = *candidate;
        split_line(rows, line, length);
        if (!is_split_short(&rows->row, is_label) && looks_like_data(&rows->row, is_label))
            return true;
    }
    return false;
}

static void keep_header(qn_rows *rows)
{
    g_strfreev(rows->header.fields);
    rows->header = rows->row;
    rows->header.fields = g_new0(char *, rows->row.count + 1);
    for (size_t i = 0; i < rows->row.count; i++)
        rows->header.fields[i] = g_ascii_strdown(rows->row.fields[i], -1);
}

/* Reads the lines above the first that looks like data. The header is the last one without a
   number that is wide enough. A line as wide as the data that has a number is data too, so that a
   spoilt first row is reported and not taken for a title. */
static void skip_preamble(qn_rows *rows, const char *text, size_t data_line, size_t width)
{
    const char *start = rows->next = text;
    size_t lines_before = rows->row.line = 0;
    while (qn_rows_next(rows) && rows->row.line < data_line) {
        bool has_number = count_numeric(&rows->row) > 0;
        if (has_number && rows->row.count >= width && rows->header.fields)
            break;
        if (has_number && rows->row.count == width && rows->row.line + 1 == data_line)
            break;
        if (!has_number && rows->row.count >= width)
            keep_header(rows);
        start = rows->next;
        lines_before = rows->row.line;
    }
    rows->next = start;
    rows->row.line = lines_before;
}

qn_status qn_rows_open(qn_rows **rows, const char *text, const char *name, qn_label_test is_label,
                       qn_error *err)
{
    qn_rows *table = g_new0(qn_rows, 1);
    table->name = name;
    table->next = text;
    table->storage = g_string_new(NULL);
    table->fields = g_ptr_array_new();
    csv_init(&table->parser, 0);

    size_t length;
    for (const char *line; (line = take_line(table, &length));) {
        if (!find_separator(table, line, length, is_label))
            continue;
        size_t data_line = table->row.line, count = table->row.count;
        size_t margin = empty_margin(&table->row);
        /* Fields that are empty in the first row alone are no margin. */
        table->margin = qn_rows_next(table) ? MIN(margin, empty_margin(&table->row)) : margin;
        skip_preamble(table, text, data_line, count - table->margin);
        *rows = table;
        return QN_OK;
    }
    qn_rows_free(table);
    return qn_fail(err, QN_BAD_INPUT, "%s has no row of numbers", name);
}

void qn_rows_free(qn_rows *rows)
{
    if (!rows)
        return;
    csv_free(&rows->parser);
    g_string_free(rows->storage, TRUE);
    g_ptr_array_unref(rows->fields);
    g_strfreev(rows->header.fields);
    g_free(rows);
}

const qn_row *qn_rows_header(const qn_rows *rows)
{
    return rows->header.fields ? &rows->header : NULL;
}

qn_status qn_rows_locate(const qn_rows *rows, qn_status status, qn_error *err)
{
    if (status != QN_OK)
        qn_error_prefix(err, "%s:%zu", rows->name, rows->row.line);
    return status;
}
