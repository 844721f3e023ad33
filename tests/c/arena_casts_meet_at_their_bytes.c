// Two casts at one byte offset are the same elements.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, unsigned char *restrict arena, int *restrict b)
{
  void *first = &arena[64];
  for (int i = 0; i < 8; i++)
    ((int *)first)[i] = 77;
  int *second = (int *)(arena + 16 * sizeof(int));
  for (int i = 0; i < 8; i++)
    second[i] = b[i] + n;
}

void call(int n, int *a, int *b) { kernel(n, (unsigned char *)a, b); }

int main(void) { return run_vectors(call); }
