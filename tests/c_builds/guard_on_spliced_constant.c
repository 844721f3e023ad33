/* A constant goes on in the next line. */
#ifndef N
#define N 8
#endif
#define MAX(a, b) ((a) > (b) ? (a) : (b))
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  for (int i = 0; i < MAX(N, \
                          4); i++) a[i] = 2;
}
#include "include/main.h"
