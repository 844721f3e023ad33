// Without --allocator, the function that takes the memory back may read it.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void *scratch_get(int device, size_t bytes);
void scratch_put(int device, void *memory);

void kernel(int n, int *restrict a, int *restrict b)
{
  int *t = scratch_get(0, 16 * sizeof *t);
  for (int i = 0; i < 8; i++)
    t[i] = b[i] + n;
  for (int i = 8; i < 16; i++)
    t[i] = 77;
  for (int i = 0; i < 8; i++)
    a[i] = t[7 - i];
  scratch_put(0, t);
}

void *scratch_get(int device, size_t bytes) { return malloc(bytes + device); }

void scratch_put(int device, void *memory)
{
  show(memory, 16 * sizeof(int));
  free((char *)memory + device);
}

int main(void) { return run_vectors(kernel); }
