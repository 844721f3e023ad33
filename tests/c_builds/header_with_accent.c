/* The name of a header has an accent.
   cc: clang-22
   other: clang-22 -DSPREAD
*/
#include "include/é.h"
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
  for (int i = 0; i < n; i++) a[AT(i)] = 2;
}
#include "include/main.h"
