// A call reads a global array that it is not passed.
// expect: unchanged
#include "case.h"

int table[SIDE];
void report(int i) { show_value(table[i]); }

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++) {
    table[i] = 77;
    report(i);
    table[i] = a[i] + b[i];
  }
#pragma endscop
  show(table, sizeof table);
}

int main(void) { return run_vectors(kernel); }
