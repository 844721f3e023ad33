/* A skipped branch opens a function.
   flags: -DLEN=8
   other: gcc -DLEN=4
*/
#if 0
void old(void) {
#endif
int tab[LEN];
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  __builtin_memset(a, 0, sizeof tab);
}
#include "include/main.h"
