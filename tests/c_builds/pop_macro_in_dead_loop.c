/* A dead loop restores a macro. */
#define K 1
#pragma push_macro("K")
#undef K
#define K 2
void f(int *a, int n) {
  for (int i = 0; i < n; i++) {
    a[i] = K;
#pragma pop_macro("K")
    a[i] = K;
  }
  for (int i = 0; i < n; i++) a[i] = K;
}
#include "include/main.h"
