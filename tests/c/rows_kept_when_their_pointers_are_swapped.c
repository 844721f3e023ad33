// The bytes of two row pointers change places between the stores.
// expect: unchanged
// flags: --autodetect --assume-no-alias
#include "case.h"

void store(int **rows)
{
  char *first = (char *)rows, *second = (char *)(rows + 1);
  rows[0][0] = 77;
  for (size_t i = 0; i < sizeof *rows; i++) {
    char byte = first[i];
    first[i] = second[i];
    second[i] = byte;
  }
  rows[0][0] = 2;
}

void kernel(int n, int *restrict a, int *restrict b)
{
  int *rows[] = {a + n, b};
  store(rows);
}

int main(void) { return run_vectors(kernel); }
