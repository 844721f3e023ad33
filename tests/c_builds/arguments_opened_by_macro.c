/* One macro opens the arguments of another. */
#define STR(x) #x
#define QUOTE STR(
void f(int *a, int n) {
  a[3] = 1;
  if (sizeof(QUOTE ab)) > 3) a[3] = 2;
}
#include "include/main.h"
