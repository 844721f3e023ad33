/* The twin of select.c. The last mask is never set, and only that keeps a[i + 1] within a. */
#include "driver.h"

__attribute__((noinline))
void kernel(int n, const float *restrict mask, const float a[restrict static n],
            const float b[restrict static n], float *restrict out)
{
#pragma scop
  for (int i = 0; i < n; i++) {
    out[i] = b[i];
    if (mask[i] > 0)
      out[i] = a[i + 1];
  }
#pragma endscop
}
