/* The new value is a quotient without brackets.
   flags: -DK=1
   other: gcc -DK=3/2
*/
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i * K] = 1;
  for (int i = 0; i < 8; i++) a[i] = 2;
}
#include "include/main.h"
