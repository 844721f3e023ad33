// The scale is null where there is nothing to scale.
// flags: --hoist-loads
// expect: changed
// has: = 0 < n ? *scale : 0;
#include "case.h"

static void scaled(int n, int *restrict a, const int *restrict scale)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] *= *scale;
#pragma endscop
}

static void kernel(int n, int *a, int *b) { scaled(n, a, n ? b : NULL); }

int main(void) { return run_vectors(kernel); }
