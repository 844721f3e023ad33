/* Compilers ignore `[[const]]`.
   cc: gcc -std=c2x
*/
int calls;
[[pure]] [[const]] int next(int x);
void f(int *restrict a, int n) {
  for (int i = 0; i < n; i++) a[i] = next(i);
  for (int i = 0; i < n; i++) a[i] = calls;
}
int next(int x) { calls++; return x; }
#include "include/main.h"
