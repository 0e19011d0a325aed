#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/launch.h"
#include "kernels/dispatch.h"

static const rr_command *const commands[] = {
    &rr_command_run,    &rr_command_plan,      &rr_command_summary, &rr_command_verify,
    &rr_command_merge,  &rr_command_sample,    &rr_command_fit,     &rr_command_predict,
    &rr_command_bounds, &rr_command_construct, &rr_command_bench,
};

static const rr_command *find_command(const char *name) {
    for (size_t i = 0; i < RR_COUNT(commands); i++)
        if (strcmp(commands[i]->name, name) == 0) return commands[i];
    return nullptr;
}

static void print_help(void) {
    puts("Usage: relurate COMMAND [OPTION]...\n\n"
         "Least squares over sparse ReLU networks with weights in [-1,1].\n");
    for (size_t i = 0; i < RR_COUNT(commands); i++)
        printf("  %-10s %s\n", commands[i]->name, commands[i]->summary);
    puts("\n'relurate COMMAND --help' lists a command's options; --version prints the version.\n"
         "Exit status: 0 done, 1 failure, 2 bad input, 75 stopped early (run it again).");
}

static rr_status refuse_command(const char *word, rr_error *err) {
    const char *names[RR_COUNT(commands)];
    for (size_t i = 0; i < RR_COUNT(commands); i++) names[i] = commands[i]->name;
    const char *nearest = rr_nearest_name(word, names, RR_COUNT(names));
    if (nearest)
        return RR_FAIL(err, RR_BAD_INPUT, "unknown command '%s'; did you mean '%s'?", word,
                       nearest);
    return RR_FAIL(err, RR_BAD_INPUT, "unknown command '%s'; see 'relurate --help'", word);
}

static rr_status run_without_command(const char *word, rr_error *err) {
    if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help"))
        print_help();
    else if (!strcmp(word, "--version"))
        printf("relurate %s (%s kernels)\n", RELURATE_VERSION, rr_kernels_name());
    else if (*word)
        return refuse_command(word, err);
    else
        return RR_FAIL(err, RR_BAD_INPUT, "no command given; see 'relurate --help'");
    return RR_OK;
}

int main(int argc, char **argv) {
    if (argc == 3 && !strcmp(argv[1], "help")) {
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    const char *word = argc > 1 ? argv[1] : "";
    const rr_call call = {find_command(word), argc - 1, argv + 1};
    const bool parallel = call.command && call.command->parallel;
    rr_launch(parallel, call.command == &rr_command_run || call.command == &rr_command_construct);
    if (!parallel && !rr_is_speaker()) rr_exit(RR_OK);

    rr_error err = {""};
    rr_status status = rr_kernels_select(getenv("RELURATE_KERNELS"), &err);
    if (status == RR_OK)
        status = call.command ? call.command->run(&call, &err) : run_without_command(word, &err);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == RR_OK)
        status = RR_FAIL(&err, RR_FAILED, "cannot write the output: %s", strerror(errno));
    if (status != RR_OK && rr_is_speaker()) fprintf(stderr, "relurate: %s\n", err.text);
    rr_exit((int)status);
}
