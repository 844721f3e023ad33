/* A variable would lose its uses in two functions, under `-Werror`.
   cc: gcc -Wall -Werror
*/
static int cnt;
void k(int *a) {
  a[0] = cnt;
  a[0] = 2;
}
void f(int *a, int n) {
  k(a);
  a[1] = cnt + n;
  a[1] = 2;
}
#include "include/main.h"
