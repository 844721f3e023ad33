#include "driver.h"

/* A memref is its allocation, its base, an offset, its sizes and its strides. */
void pad(double *, double *, long, long, long, long, long, double *, double *, long, long, long, long, long);
void prefix(double *, double *, long, long, long, double *, double *, long, long, long);

int main(int count, char **arguments) {
  start(arguments[1]);
  TRY(prefix(a, a, 0, size, 1, b, b, 0, size - size / 8, 1));
  TRY(pad(a, a, 0, 66, 66, 66, 1, b, b, 0, 64, 64, 64, 1));
  if (count > 2)
    TRY(pad(a, a, 0, 66, 66, 66, 1, a + 3, a + 3, 0, 64, 64, 64, 1));
}
