// In the region of the `while` body, `p` and `holder->cells` are one pointer.
// expect: unchanged
// flags: --autodetect --assume-no-alias
#include "case.h"

struct holder {
  int *cells;
};

int sum(const struct holder *holder, const int *restrict more)
{
  int *p = holder->cells, total = 0;
  while (*more++ > 0) {
    for (int i = 0; i < 4; i++)
      p[i] = 77;
    for (int i = 0; i < 4; i++)
      total += holder->cells[i];
    for (int i = 0; i < 4; i++)
      p[i] = 2;
  }
  return total;
}

void kernel(int n, int *restrict a, int *restrict b)
{
  struct holder holder = {a};
  a[SIDE] = sum(&holder, b + n);
}

int main(void) { return run_vectors(kernel); }
