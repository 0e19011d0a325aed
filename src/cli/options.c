#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/launch.h"

/* getopt_long reports option i as FIRST_CODE + i, clear of the letters. */
enum { MOST_OPTIONS = 48, FIRST_CODE = 256 };

static void print_help(const rr_command *command, const rr_option *options) {
    printf("Usage: relurate %s %s\n\n%s\n\n", command->name, command->usage, command->summary);
    for (const rr_option *option = options; option->name; option++) {
        const char letter[] = {'-', option->letter, ',', 0};
        const int used = printf("  %3s --%s %s", option->letter ? letter : "", option->name,
                                option->flag ? "" : option->value_name);
        printf("%*s%s\n", RR_MAX(30 - used, 1), "", option->help);
    }
    printf("  %-28s%s\n", "-h, --help", "show this help");
}

static rr_status take_number(const rr_option *option, const char *text, rr_error *err) {
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value) || (option->whole && value != floor(value)))
        return RR_FAIL(err, RR_BAD_INPUT, "--%s takes a %snumber, not '%s'", option->name,
                       option->whole ? "whole " : "", text);
    if (value < option->low || value > option->high)
        return RR_FAIL(err, RR_BAD_INPUT, "--%s must be from %.15g to %.15g, not %s", option->name,
                       option->low, option->high, text);
    *option->number = value;
    return RR_OK;
}

static rr_status take(const rr_option *option, const char *text, rr_error *err) {
    if (option->number) return take_number(option, text, err);
    if (option->flag) *option->flag = true;
    if (option->text) *option->text = text;
    if (option->list) {
        if (option->list->count == RR_COUNT(option->list->items))
            return RR_FAIL(err, RR_BAD_INPUT, "--%s may be given at most %zu times", option->name,
                           option->list->count);
        option->list->items[option->list->count++] = text;
    }
    return RR_OK;
}

/* `word` is the last argument that getopt_long went past. */
static rr_status refuse_option(const rr_command *command, const rr_option *options,
                               const char *word, rr_error *err) {
    if (optopt >= FIRST_CODE)
        return RR_FAIL(err, RR_BAD_INPUT, "--%s takes no value", options[optopt - FIRST_CODE].name);
    if (optopt)
        return RR_FAIL(err, RR_BAD_INPUT, "unknown option '-%c'; see 'relurate %s --help'", optopt,
                       command->name);
    char *typed = rr_format("%.*s", (int)strcspn(word + 2, "="), word + 2);
    const char *nearest = nullptr;
    double least = INFINITY;
    for (; options->name; options++) {
        const double edits = rr_misspelling(typed, options->name);
        if (edits < least) nearest = options->name;
        least = fmin(least, edits);
    }
    if (nearest)
        rr_error_set(err, "unknown option '--%s'; did you mean '--%s'?", typed, nearest);
    else
        rr_error_set(err, "unknown option '--%s'; see 'relurate %s --help'", typed, command->name);
    free(typed);
    return RR_BAD_INPUT;
}

static rr_status check_operands(const rr_command *command, const rr_operands *operands,
                                rr_error *err) {
    if (operands->count < command->least_operands)
        return RR_FAIL(err, RR_BAD_INPUT, "a file is missing; usage: relurate %s %s", command->name,
                       command->usage);
    if (operands->count > command->most_operands)
        return RR_FAIL(err, RR_BAD_INPUT, "unexpected argument '%s'; usage: relurate %s %s",
                       operands->items[command->most_operands], command->name, command->usage);
    return RR_OK;
}

rr_status rr_parse_options(const rr_call *call, const rr_option *options, rr_operands *operands,
                           rr_error *err) {
    struct option table[MOST_OPTIONS + 2] = {{"help", no_argument, nullptr, 'h'}};
    char letters[2 * MOST_OPTIONS + 3] = ":h", *letter = letters + strlen(letters);
    int count = 0;
    for (; count < MOST_OPTIONS && options[count].name; count++) {
        const rr_option *option = &options[count];
        table[count + 1] = (struct option){option->name, option->flag ? 0 : required_argument,
                                           nullptr, FIRST_CODE + count};
        if (option->letter) *letter++ = option->letter;
        if (option->letter && !option->flag) *letter++ = ':';
    }
    for (int code; (code = getopt_long(call->argc, call->argv, letters, table, nullptr)) != -1;) {
        if (code == 'h') {
            if (rr_is_speaker()) print_help(call->command, options);
            rr_exit(RR_OK);
        }
        if (code == ':')
            return RR_FAIL(err, RR_BAD_INPUT, "%s needs a value", call->argv[optind - 1]);
        if (code == '?') return refuse_option(call->command, options, call->argv[optind - 1], err);
        for (int i = 0; i < count; i++)
            if (code == FIRST_CODE + i || code == options[i].letter)
                RR_CHECK(take(&options[i], optarg, err));
    }
    *operands = (rr_operands){(size_t)(call->argc - optind), call->argv + optind};
    return check_operands(call->command, operands, err);
}

rr_status rr_parse_list(rr_list_rule rule, const char *text, double *values, size_t most,
                        size_t *count, rr_error *err) {
    *count = 0;
    for (const char *next = text;;) {
        char *end;
        const double value = strtod(next, &end);
        if (end == next || !strchr(", ", *end) || (rule.whole && value != floor(value)))
            return RR_FAIL(err, RR_BAD_INPUT, "--%s takes %snumbers separated by commas, not '%s'",
                           rule.name, rule.whole ? "whole " : "", text);
        if (!(value >= rule.low && value <= rule.high))
            return RR_FAIL(err, RR_BAD_INPUT, "--%s must be from %.15g to %.15g, not %.15g",
                           rule.name, rule.low, rule.high, value);
        if (*count == most)
            return RR_FAIL(err, RR_BAD_INPUT, "--%s takes at most %zu values", rule.name, most);
        values[(*count)++] = value;
        next = end + strspn(end, " ");
        if (!*next) return RR_OK;
        next += *next == ',';
    }
}
