// The call finds the buffer through a global.
// expect: unchanged
// flags: --autodetect
#include "case.h"

const int *shown;

void report(int n) { show(shown, n * sizeof *shown); }

void kernel(int n, int *restrict a, int *restrict b)
{
  int t[SIDE];
  for (int i = 0; i < n; i++)
    t[i] = 77;
  shown = t;
  report(n);
  shown = NULL;
  for (int i = 0; i < n; i++)
    t[i] = b[i] + 1;
  for (int i = 0; i < n; i++)
    a[i] = t[n - 1 - i];
}

int main(void) { return run_vectors(kernel); }
