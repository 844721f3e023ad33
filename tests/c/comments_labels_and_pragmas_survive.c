// What is not a statement survives around and inside a rewritten nest.
// expect: changed
// has: /* Clear the row. */
// has: // One cell at a time.
// has: /* the background */
// has: #pragma GCC unroll 2
#include "case.h"

#pragma GCC diagnostic ignored "-Wunused-label"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  /* Clear the row. */
  for (int i = 0; i < n + 2; i++) {
    // One cell at a time.
    clear: a[i] = 77; /* the background */
  }
#pragma GCC unroll 2
  for (int i = 0; i < n; i++)
    a[i + 1] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
