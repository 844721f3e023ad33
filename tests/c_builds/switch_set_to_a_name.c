/* A switch is set to a name that the file defines later.
   flags: -DMODE=0
   other: gcc -DMODE=KEEP
*/
#define KEEP 1
#ifndef MODE
#define MODE 0
#endif
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
#if MODE != KEEP
  for (int i = 0; i < n; i++) a[i] = 2;
#endif
}
#include "include/main.h"
