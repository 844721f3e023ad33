// The assignment replaces every member.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

struct bus { int time, values[3]; } output;
const struct bus idle = {5, {6, 7, 8}};

void kernel(int n, int *restrict a, int *restrict b)
{
  output.time = 77;
  output = idle;
  a[0] = output.values[1] + b[n];
  show(&output, sizeof output);
}

int main(void) { return run_vectors(kernel); }
