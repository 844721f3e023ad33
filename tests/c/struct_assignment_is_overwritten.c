// Every member is stored again.
// expect: changed
// flags: --autodetect
// lacks: = idle
#include "case.h"

struct bus { int time, values[3]; } output;
const struct bus idle = {5, {6, 7, 8}};

void kernel(int n, int *restrict a, int *restrict b)
{
  output = idle;
  for (int i = 0; i < 3; i++)
    output.values[i] = b[i];
  output.time = a[n];
  show(&output, sizeof output);
}

int main(void) { return run_vectors(kernel); }
