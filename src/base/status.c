#include "base/status.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

void rr_error_set(rr_error *err, const char *format, ...) {
    rr_error message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    /* A message quotes users' text, whose line ends and escape codes must not reach the terminal.
     */
    for (char *c = message.text; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = ' ';
    *err = message;
}
