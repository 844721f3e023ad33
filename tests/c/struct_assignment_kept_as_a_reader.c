// The assignment reads every member.
// expect: unchanged
// flags: --autodetect
#include "case.h"

struct bus { int time, values[3]; } output, saved;
const struct bus idle = {5, {6, 7, 8}};

void kernel(int n, int *restrict a, int *restrict b)
{
  output.time = 77;
  saved = output;
  output = idle;
  show(&saved, sizeof saved);
  a[0] = output.values[1] + b[n];
  show(&output, sizeof output);
}

int main(void) { return run_vectors(kernel); }
