#if N == 1
#define E 1
#else
#define E 2
#endif
