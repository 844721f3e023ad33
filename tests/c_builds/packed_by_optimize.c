/* An `optimize` pragma packs records. */
#pragma GCC optimize("pack-struct")
struct rec { char c; int v; };
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  for (int i = 0; i < (int)sizeof(struct rec); i++) a[i] = 2;
}
#include "include/main.h"
