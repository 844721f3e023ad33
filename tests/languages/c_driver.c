#include "driver.h"

struct image { int w, h; float *p; };
void loop1d(int, double *, const double *), memset1d(int, double *, const double *);
void loop2d(int n, double[n][n], double[n][n]), memset2d(int n, double[n][n], double[n][n]);
void crop(int, double *, const double *), restore(int, double *, double *), fields(struct image *, const struct image *);

int main(int count, char **arguments) {
  start(arguments[1]);
  struct image out = {size, 1, (float *)a}, in = {size, 1, (float *)b}, shifted = {size, 1, (float *)a + 1};
  TRY(loop1d(size, a, b));
  TRY(memset1d(size, a, b));
  TRY(crop(size, a, b));
  TRY(restore(size, a, b));
  TRY(fields(&out, &in));
  if (size > 0) {
    TRY(loop2d(size, (void *)a, (void *)b));
    TRY(memset2d(size, (void *)a, (void *)b));
  }
  if (count > 2) {
    TRY(fields(&out, &shifted));
    TRY(fields(&out, size < 3 ? NULL : &out));
  }
}
