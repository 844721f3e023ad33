/* A name is pasted from three parts.
   other: gcc -DSPREAD
*/
#ifdef SPREAD
#define row_at(i) (2 * (i))
#else
#define row_at(i) (i)
#endif
#define METHOD(t, m) t##_##m
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
  for (int i = 0; i < n; i++) a[METHOD(row, at)(i)] = 2;
}
#include "include/main.h"
