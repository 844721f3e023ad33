#ifdef SHORTER
#define FILLED 4
#else
#define FILLED 8
#endif
