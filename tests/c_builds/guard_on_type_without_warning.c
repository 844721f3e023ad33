/* The guard of a type declares nothing twice.
   cc: gcc -Wall -Wredundant-decls -Werror
   flags: -DT=int
*/
void f(int *a, int n) {
  T x = n;
  a[0] = 1;
  a[0] = x;
}
#include "include/main.h"
