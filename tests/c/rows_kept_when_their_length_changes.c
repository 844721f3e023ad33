// Each trip sees the array in rows of another length.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++) {
    int (*rows)[i + 1] = (void *)a;
    rows[1][0] = b[i];
  }
}

int main(void) { return run_vectors(kernel); }
