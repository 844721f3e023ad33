// Typedefs, enumerators and const objects take part in bounds and subscripts.
// expect: changed
// lacks: (cell)77
#include "case.h"

typedef long index_type;
typedef int cell;
enum { NARROW = 2, WIDE };
static const int halo = 3;

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (index_type i = 0; i < n + WIDE; i++)
    a[i] = (cell)77;
  for (index_type i = -halo; i < n; i++)
    a[i + halo] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
