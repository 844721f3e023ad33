// With --exact, a last fill goes even if it may wipe a secret.
// expect: changed
// flags: --autodetect
// lacks: memset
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
}

int main(void) { return run_vectors(kernel); }
