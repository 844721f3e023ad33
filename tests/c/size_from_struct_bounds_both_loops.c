// Two loads of one member give one size.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

struct extent { int length; };

void kernel(struct extent *restrict v, double *restrict a, double *restrict b)
{
  for (int i = 0; i < v->length; i++)
    a[i] = 77;
  for (int i = 0; i < v->length; i++)
    a[i] = b[i];
}

void call(int n, double *a, double *b) { kernel(&(struct extent){n}, a, b); }

int main(void) { return run_doubles(call); }
