#include "store/schema.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "network/network.h"

enum {
    IN_SWEEP = RR_SWEEP_FILE,
    IN_BUILT = RR_CONSTRUCT_FILE,
    IN_TABLE = RR_TABLE_FILE,
    IN_DRAWN = IN_SWEEP | IN_BUILT,
    IN_ALL = IN_DRAWN | IN_TABLE
};

#define MEANINGS_REAL(name) nullptr
#define MEANINGS_INT(name) nullptr
#define MEANINGS_LONG(name) nullptr
#define MEANINGS_TEXT(name) nullptr
#define MEANINGS_CODE(name) RR_MEANINGS_##name
#define MEANINGS_BITS(name) RR_MEANINGS_##name

// clang-format off
/* ROW is the struct that the columns belong to. */
#define COLUMN(type, name, kinds, description, checked) \
    {#name, description, MEANINGS_##type(name), RR_STORED_##type, IN_##kinds, offsetof(ROW, name), checked},
#define CHECKED(type, name, kinds, description) COLUMN(type, name, kinds, description, true)
#define UNCHECKED(type, name, kinds, description) COLUMN(type, name, kinds, description, false)
#define THEORY(name, description) \
    {#name, description, nullptr, RR_STORED_REAL, IN_DRAWN, offsetof(ROW, theory.name), true},
#define SCHEMA(group, dimension, columns) {group, dimension, sizeof(ROW), RR_COUNT(columns), columns}

#define ROW rr_root_row
static const rr_stored_column root[] = {RR_ROOT_ATTRIBUTES(CHECKED) RR_ROOT_STATE(UNCHECKED)};
const rr_schema rr_root_schema = SCHEMA("/", nullptr, root);
#undef ROW

#define ROW rr_fit_row
static const rr_stored_column fits[] = {RR_FIT_COLUMNS(CHECKED) RR_FIT_UNCHECKED(UNCHECKED)};
static const rr_stored_column spans[] = {RR_SPAN_COLUMNS(UNCHECKED)};
const rr_schema rr_fit_schema = SCHEMA("fits", "fit", fits);
const rr_schema rr_span_schema = SCHEMA("networks", "fit", spans);
#undef ROW

#define ROW rr_entry
static const rr_stored_column entries[] = {RR_ENTRY_COLUMNS(CHECKED)};
const rr_schema rr_entry_schema = SCHEMA("networks", "entry", entries);
#undef ROW

#define ROW rr_config_row
static const rr_stored_column configs[] = {
    RR_CONFIG_COLUMNS(CHECKED) RR_CONFIG_STATISTICS(UNCHECKED) RR_THEORY_COLUMNS(THEORY)};
const rr_schema rr_config_schema = SCHEMA("configs", "config", configs);
#undef ROW

#define ROW rr_curve_row
static const rr_stored_column curves[] = {RR_CURVE_COLUMNS(CHECKED) RR_CURVE_STATISTICS(UNCHECKED)};
const rr_schema rr_curve_schema = SCHEMA("curves", "curve", curves);
#undef ROW

#define ROW rr_input_row
static const rr_stored_column inputs[] = {RR_INPUT_COLUMNS(CHECKED)};
static const rr_schema input_schema = SCHEMA("inputs", "input", inputs);
#undef ROW

#define ROW rr_variable_row
static const rr_stored_column variables[] = {RR_VARIABLE_COLUMNS(CHECKED)};
static const rr_schema variable_schema = SCHEMA("variables", "variable", variables);
#undef ROW

#define ROW rr_level_row
static const rr_stored_column levels[] = {RR_LEVEL_COLUMNS(CHECKED)};
static const rr_schema level_schema = SCHEMA("levels", "level", levels);
#undef ROW

#define ROW rr_table_row
static const rr_stored_column tables[] = {RR_TABLE_COLUMNS(CHECKED)};
const rr_schema rr_table_schema = SCHEMA("table", "model", tables);
#undef ROW
// clang-format on

rr_stored_table rr_contents_table(rr_contents *contents, int index) {
    const rr_stored_table all[RR_STORED_TABLES] = {
        {&rr_config_schema, (void **)&contents->configs, &contents->config_count},
        {&rr_curve_schema, (void **)&contents->curves, &contents->curve_count},
        {&input_schema, (void **)&contents->inputs, &contents->input_count},
        {&variable_schema, (void **)&contents->variables, &contents->variable_count},
        {&level_schema, (void **)&contents->levels, &contents->level_count},
        {&rr_table_schema, (void **)&contents->tables, &contents->table_count},
    };
    return all[index];
}

const char *rr_kind_name(rr_kind kind) {
    return kind == RR_SWEEP_FILE ? "sweep" : kind == RR_CONSTRUCT_FILE ? "construct" : "table";
}

size_t rr_stored_size(rr_stored_type type) {
    if (type == RR_STORED_TEXT) return sizeof(rr_TEXT);
    return type == RR_STORED_REAL || type == RR_STORED_LONG ? 8 : 4;
}

static const char *next_word(const char *words) {
    words += strcspn(words, " ");
    return words + (*words == ' ');
}

int rr_code_of(const char *meanings, const char *meaning) {
    const size_t length = strlen(meaning);
    for (int code = 0; *meanings; code++, meanings = next_word(meanings))
        if (strcspn(meanings, " ") == length && !strncmp(meanings, meaning, length)) return code;
    return 0;
}

char *rr_meaning_of(const char *meanings, int code) {
    for (; code != 0 && *meanings; code--) meanings = next_word(meanings);
    if (!*meanings) meanings = "?";
    return rr_format("%.*s", (int)strcspn(meanings, " "), meanings);
}

void rr_blank_rows(const rr_schema *schema, size_t count, void *rows) {
    if (count == 0) return;
    char *first = memset(rows, 0, schema->row_size);
    for (size_t j = 0; j < schema->count; j++)
        if (schema->columns[j].type == RR_STORED_REAL)
            *(double *)(first + schema->columns[j].offset) = NAN;
    for (size_t i = 1; i < count; i++)
        memcpy(first + i * schema->row_size, first, schema->row_size);
}

rr_fit_row rr_blank_fit(void) {
    rr_fit_row row;
    rr_blank_rows(&rr_fit_schema, 1, &row);
    return row;
}

double rr_cell_number(const rr_stored_column *column, const void *row) {
    const void *cell = (const char *)row + column->offset;
    if (column->type == RR_STORED_REAL) return *(const double *)cell;
    return column->type == RR_STORED_LONG ? (double)*(const int64_t *)cell : *(const int32_t *)cell;
}

const char *rr_cell_text(const rr_stored_column *column, const void *row) {
    const char *text = *(char *const *)((const char *)row + column->offset);
    return text ? text : "";
}
