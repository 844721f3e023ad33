/* The other text has the same value only in brackets.
   flags: -DK=4
   other: gcc -DK=4%100
*/
void f(int *a, int n) {
  a[8] = 1;
  a[50 * K - 192 > 0 ? 8 : 0] = 2;
}
#include "include/main.h"
