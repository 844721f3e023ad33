/* The unsigned product is negative as an `int`, so the first loop has one trip. */
#include <stdio.h>
static void fill(double *a, long n){ long i=0; do a[i]=1; while(++i<n); }
void f(double *a, unsigned hh, unsigned ww, long rows) {
  unsigned h = hh & 0xfffd, w = ww & 0xfffd;
  fill(a, (int)(h * w));
  for (long y = 0; y < rows; y++) for (long x = 0; x < w; x++) a[y * w + x] = 2;
}
static double a[1 << 17];
int main(void) { void(*volatile p)(double*,unsigned,unsigned,long)=f; p(a, 0xf000, 0xf000, 0); printf("%g %g\n", a[0], a[70000]); }
