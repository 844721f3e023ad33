// Two loads of one member point to the same elements.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

struct vector { int length; double *data; };

void kernel(struct vector *restrict v)
{
  double *first = v->data;
  for (int i = 0; i < v->length; i++)
    first[i] = 77;
  double *second = v->data;
  for (int i = 0; i < v->length; i++)
    second[i] = i;
}

void call(int n, double *a, double *b) { kernel(&(struct vector){n / 2, n % 2 ? a : b}); }

int main(void) { return run_doubles(call); }
