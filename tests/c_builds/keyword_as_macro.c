/* `sizeof` is a macro with another type. */
#define sizeof(x) ((int)sizeof(x))
void f(int *a, int n) {
  a[0] = 1;
  if (-1 > sizeof(int)) a[0] = 2;
}
#include "include/main.h"
