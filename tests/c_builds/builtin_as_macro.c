/* Another build makes a macro of a name that only the new text has.
   other: gcc -DX
*/
#ifdef X
int z;
#define __builtin_memset(a, b, c) 0
#endif
void f(int *a, int n) {
  int t[16] = {0};
  for (int i = 0; i < 8; i++) t[i] = n;
  for (int i = 0; i < 16; i++) a[i] = t[i];
}
#include "include/main.h"
