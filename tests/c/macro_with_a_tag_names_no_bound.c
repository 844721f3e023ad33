// The struct that the macro measures does not exist yet at the first loop.
// expect: changed
// flags: --autodetect
// has: int i = 20;
#include "case.h"

#define TWICE ((int)sizeof(struct ten) * 2)

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < 30; i++)
    a[i] = 77;
  for (int i = 0; i < 20; i++)
    a[i] = 2;
  struct ten {
    char bytes[10];
  };
  b[TWICE] = n;
}

int main(void) { return run_vectors(kernel); }
