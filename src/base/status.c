#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

void rr_error_set(rr_error *err, const char *format, ...) {
    rr_error message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    *err = message;
}
