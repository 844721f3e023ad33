/* A dead loop has the `#line` that names the file. */
void g(int *a, int n) {
  for (int i = 0; i < n; i++) {
#line 40 "rules.y"
    a[i] = 1;
  }
  for (int i = 0; i < n; i++) a[i] = 2;
}
void f(int *a, int n) { a[0] = __FILE__[0]; }
#include "include/main.h"
