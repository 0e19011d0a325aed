/* Outcomes and their messages. Errors travel up to main, which prints one line. */
#ifndef RR_BASE_STATUS_H
#define RR_BASE_STATUS_H

/* The values are the program's exit statuses. */
typedef enum { RR_OK = 0, RR_FAILED = 1, RR_BAD_INPUT = 2, RR_STOPPED = 75 } rr_status;

typedef struct {
    char text[1024];
} rr_error;

/* Replaces the message. The arguments may include err->text, to put context in front of it. */
[[gnu::format(printf, 2, 3)]]
void rr_error_set(rr_error *err, const char *format, ...);

/* Sets the message and yields the status. A macro, so that static analysis sees the value. */
#define RR_FAIL(err, status, ...) (rr_error_set((err), __VA_ARGS__), (status))

/* Passes a failure up from a function that has nothing to release. */
#define RR_CHECK(call)                                                                             \
    do {                                                                                           \
        const rr_status checked_ = (call);                                                         \
        if (checked_ != RR_OK) return checked_;                                                    \
    } while (0)

/* For a function with a variable `status` and one clean-up path, `done`. */
#define RR_TRY(call)                                                                               \
    do {                                                                                           \
        status = (call);                                                                           \
        if (status != RR_OK) goto done;                                                            \
    } while (0)

#endif
