#include <stdlib.h>

void keep(double *);

void explained(long n, double *restrict out, double *restrict in, double *restrict other) {
  double *own = malloc(n * sizeof *own), *shared = malloc(n * sizeof *shared);
  for (long i = 0; i < n; i++)
    own[i] = shared[i] = in[i];
  for (long i = 0; i < n; i++)
    if (own[i] > 0)
      out[i] = other[i];
  free(own);
  keep(shared);
}
