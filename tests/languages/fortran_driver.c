#include "driver.h"

/* What flang passes for an array of assumed shape. */
struct descriptor {
  double *base;
  size_t element_bytes;
  int version;
  unsigned char rank, type, attribute, extra;
  struct { long lower, extent, stride; } dimensions[2];
};
typedef void routine(int *, double *, double *);
routine arraysyntax_, doloops_, oned_, crop_, restore_;
void assumedshape_(struct descriptor *, struct descriptor *);

int main(int count, char **arguments) {
  start(arguments[1]);
  struct descriptor first = {a, 8, 0, 2, 0, 0, 0, {{1, size, 8}, {1, size, 8L * size}}}, second = first;
  second.base = b;
  TRY(arraysyntax_(&size, a, b));
  TRY(doloops_(&size, a, b));
  TRY(oned_(&size, a, b));
  TRY(crop_(&size, a, b));
  TRY(restore_(&size, a, b));
  TRY(assumedshape_(&first, &second));
}
