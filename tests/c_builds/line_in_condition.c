/* A condition asks for its line. */
void g(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] = 1;
  for (int i = 0; i < n; i++)
    a[i] = 2;
}
#if __LINE__ == 8
void f(int *a, int n) { a[0] = 1; }
#else
void f(int *a, int n) { a[0] = 2; }
#endif
#include "include/main.h"
