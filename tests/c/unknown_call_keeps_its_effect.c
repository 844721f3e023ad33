// A call with an effect still runs when its result is overwritten.
// expect: changed
// has: ticket(i)
// lacks: = 77
#include "case.h"

int ticket(int i) { return printf("%d\n", i); }

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = ticket(i);
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
