#ifndef WITH_OWN_STRINGS
#include_next <strings.h>
#elif defined SHORTER
#define FILLED 4
#else
#define FILLED 8
#endif
