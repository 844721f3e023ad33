#define TRACE(p) p[1]=p[0]
