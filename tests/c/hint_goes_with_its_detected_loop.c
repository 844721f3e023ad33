// Left behind, the pragma would make the second loop parallel, which carries a value.
// expect: changed
// flags: --autodetect
// lacks: omp parallel
#include "case.h"

static void smear(int n, int *a, int start)
{
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    a[i + 1] = start;
  for (int i = 0; i < n; i++)
    a[i + 1] = a[i] + 1;
}

void kernel(int n, int *a, int *b) { smear(n, a, b[0]); }

int main(void) { return run_vectors(kernel); }
