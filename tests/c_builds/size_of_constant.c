/* A constant of another type has another size.
   flags: -DK=8
   other: gcc -DK=(char)8
*/
void f(int *a, int n) {
  a[4] = n;
  a[sizeof(K)] = 2;
}
#include "include/main.h"
