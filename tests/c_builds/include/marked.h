#ifdef SPREAD
#define AT(i) (2 * (i))
#else
#define AT(i) (i)
#endif
