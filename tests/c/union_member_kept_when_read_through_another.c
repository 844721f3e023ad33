// The wide member is read before it is stored.
// expect: unchanged
// flags: --autodetect
#include "case.h"

union { int wide; char narrow; } cell;

void kernel(int n, int *restrict a, int *restrict b)
{
  cell.narrow = 77;
  cell.wide ^= b[n];
  a[0] = n;
  show(&cell, sizeof cell);
}

int main(void) { return run_vectors(kernel); }
