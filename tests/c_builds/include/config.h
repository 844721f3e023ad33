#define AT(i) (2 * (i))
#define TRACE(p) ((p)[1] = (p)[0])
