/* The library has two names for one object. */
extern char **environ, **__environ;
void f(int *a, int n) {
  char **o = environ;
  environ = 0;
  a[0] = !__environ;
  environ = o;
  a[19] = 1;
  a[19] = 2;
}
#include "include/main.h"
