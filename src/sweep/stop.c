#include "sweep/stop.h"

#include <ctype.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"

/* Atomic, since any of MPI's threads may run the handler. */
static atomic_int caught = RR_STOP_NONE;
static double deadline = INFINITY;

static void note_signal(int number) {
    caught = number == SIGUSR1   ? RR_STOP_SIGUSR1
             : number == SIGTERM ? RR_STOP_SIGTERM
             : number == SIGPIPE ? RR_STOP_SIGPIPE
                                 : RR_STOP_SIGINT;
}

static void catch_signal(int number, int flags) {
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART | flags};
    sigaction(number, &action, nullptr);
}

/* A form is the text with # in place of each number. */
double rr_parse_duration(const char *text) {
    static const struct {
        const char *form;
        double units[4];
    } forms[] = {{"#", {1}},
                 {"#s", {1}},
                 {"#m", {60}},
                 {"#min", {60}},
                 {"#h", {3600}},
                 {"#d", {86400}},
                 {"#m#s", {60, 1}},
                 {"#h#m", {3600, 60}},
                 {"#d#h", {86400, 3600}},
                 {"#:#", {60, 1}},
                 {"#:#:#", {3600, 60, 1}},
                 {"#-#", {86400, 3600}},
                 {"#-#:#", {86400, 3600, 60}},
                 {"#-#:#:#", {86400, 3600, 60, 1}}};
    char form[16] = "";
    double numbers[sizeof form];
    size_t length = 0, count = 0;
    while (*text && *text != '#' && length + 1 < sizeof form) {
        char *end;
        numbers[count] = strtod(text, &end);
        if (end > text && (isdigit((unsigned char)*text) || *text == '.')) {
            form[length++] = '#';
            count++;
            text = end;
        } else if (*text++ != ' ') {
            form[length++] = (char)tolower((unsigned char)text[-1]);
        }
    }
    for (size_t i = 0; i < RR_COUNT(forms) && !*text; i++) {
        if (strcmp(form, forms[i].form) != 0) continue;
        double seconds = 0;
        for (size_t k = 0; k < count; k++) seconds += numbers[k] * forms[i].units[k];
        return seconds;
    }
    return NAN;
}

rr_status rr_stop_arm(const char *time_limit, rr_error *err) {
    deadline = time_limit ? rr_seconds() + rr_parse_duration(time_limit) : INFINITY;
    if (isnan(deadline))
        return RR_FAIL(err, RR_BAD_INPUT,
                       "--time-limit takes a time such as 90 (seconds), 15m, 2h, 1:30:00 or "
                       "2-12:00:00, not '%s'",
                       time_limit);
    catch_signal(SIGUSR1, 0);
    catch_signal(SIGTERM, 0);
    catch_signal(SIGPIPE, 0);
    catch_signal(SIGINT, SA_RESETHAND);
    return RR_OK;
}

rr_stop_cause rr_stop_wanted(void) {
    if (caught != RR_STOP_NONE) return (rr_stop_cause)caught;
    return rr_seconds() >= deadline ? RR_STOP_TIME_LIMIT : RR_STOP_NONE;
}

const char *rr_stop_name(rr_stop_cause cause) {
    static const char *const names[] = {"request", "the time limit", "SIGUSR1",
                                        "SIGTERM", "a closed pipe",  "Ctrl-C"};
    return names[cause];
}
