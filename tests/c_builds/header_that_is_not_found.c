/* Another build includes a header that this one cannot see.
   other: gcc -DHAVE_CONFIG_H -Iinclude
*/
#ifdef HAVE_CONFIG_H
#include <config.h>
#endif
#ifndef TRACE
#define TRACE(p)
#endif
void f(int *a, int n) {
  a[0] = 1;
  TRACE(a);
  a[0] = 2;
}
#include "include/main.h"
