// With 0 in place of `i`, the array in the arm that is not taken would have a negative length.
// expect: changed
// flags: --autodetect
// has: cells[i - 1];
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < 4; i++) {
    a[i] = 77;
    if ((b[i] ^ n) > 1000) {
      int cells[i - 1];
      cells[0] = b[i];
      b[i] = cells[b[i] * b[i] % 2];
    }
  }
  a[0] = 0;
}

int main(void) { return run_vectors(kernel); }
