// The assembler statement may read the wiped bytes.
// expect: unchanged
// flags: --autodetect
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  unsigned char key[32];
  for (int k = 0; k < 32; k++)
    key[k] = (unsigned char)(b[k] ^ n);
  for (int k = 0; k < 32; k++)
    a[k] ^= key[31 - k];
  memset(key, 0, sizeof key);
  __asm__ volatile("" : : "r"(key) : "memory");
}

int main(void) { return run_vectors(kernel); }
