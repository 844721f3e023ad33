// Nothing jumps to the label, but its address is taken.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++) {
  here:
    a[i] = 77;
  }
  for (int i = 0; i < n; i++)
    a[i] = b[i];
  void *volatile address = &&here;
  b[0] = address != 0;
}

int main(void) { return run_vectors(kernel); }
