/* For use with -isystem. */
static int seen;
static double cbrt(double x) { return seen += (int)x; }
int first;
extern int second;
__asm__(".set second, first");
