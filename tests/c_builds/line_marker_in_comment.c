/* A comment looks like a line marker. */
/* Steps:
 # 1 fill
 # 2 fill again
 */
void g(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] = 1;
  for (int i = 0; i < n; i++)
    a[i] = 2;
}
void f(int *a, int n) { a[0] = __LINE__; }
#include "include/main.h"
