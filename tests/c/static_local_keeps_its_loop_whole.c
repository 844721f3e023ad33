// Two parts of the loop would each have a `count` of their own.
// expect: changed
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++) {
    static int count;
    count++;
    a[i] = count;
    b[i] = count;
  }
  for (int i = 2; i < n; i++)
    a[i] = 0;
}

int main(void) { return run_vectors(kernel); }
