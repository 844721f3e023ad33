#ifndef NO_DEFAULTS
#define NO_DEFAULTS
#define CLEAR
#endif
