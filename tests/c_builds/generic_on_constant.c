/* Constants of one size and sign may still differ in type.
   flags: -DK=8L
   other: gcc -DK=8LL
*/
void f(int *a, int n) {
  a[4] = n;
  a[_Generic(K, long: 4, default: 5)] = 2;
}
#include "include/main.h"
