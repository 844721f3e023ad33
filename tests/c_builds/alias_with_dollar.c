/* The name of an alias has a dollar sign. */
int v$1[8];
extern int right[8] __attribute__((alias("v$1")));
void f(int *restrict a, int n) {
  v$1[0] = 1;
  a[0] = right[0];
  v$1[0] = 2;
}
#include "include/main.h"
