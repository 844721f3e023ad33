/* A fill would come before a declaration, under `-Werror`.
   cc: gcc -Wall -Wdeclaration-after-statement -Werror
*/
void f(int *a, int n) {
  int t[16] = {0};
  int i;
  for (i = 0; i < 8; i++) t[i] = n;
  for (i = 0; i < 16; i++) a[i] = t[i];
}
#include "include/main.h"
