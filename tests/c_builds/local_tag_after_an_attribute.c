/* The other text means the local struct in the function, and the outer one at the guard.
   flags: -DK=4UL
   other: gcc -DK=SIZE
*/
#define SIZE sizeof(struct s)
struct s { int x; };
void f(int *a, int n) {
  struct __attribute__((packed)) s { char c; };
  a[4] = 1;
  a[K] = 2;
}
#include "include/main.h"
