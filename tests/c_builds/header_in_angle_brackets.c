/* Another build includes a header of the user's in angle brackets.
   flags: -Iinclude
   other: gcc -Iinclude -DHAVE_CONFIG_H
*/
#ifdef HAVE_CONFIG_H
#include <config.h>
#endif
#ifndef AT
#define AT(i) (i)
#endif
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
  for (int i = 0; i < n; i++) a[AT(i)] = 2;
}
#include "include/main.h"
