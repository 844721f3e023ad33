// A clause names `t`, so each thread may have a copy of its own.
// has: t = 7;
// expect: unchanged
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  int t, a[4];
#pragma scop
  t = 7;
#pragma omp parallel for private(t)
  for (int i = 0; i < 4; i++) {
    t = 7;
    a[i] = t;
  }
#pragma endscop
  printf("%d\n", a[3]);
}
