/* A dead loop has a pragma that lasts. */
void g(int *a, int n) {
  for (int i = 0; i < n; i++) {
#pragma pack(1)
    a[i] = 1;
  }
  for (int i = 0; i < n; i++) a[i] = 2;
}
struct rec { char c; int v; };
void f(int *a, int n) { a[0] = sizeof(struct rec); }
#include "include/main.h"
