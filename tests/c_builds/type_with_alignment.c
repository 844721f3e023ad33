/* The new type differs only in its alignment.
   flags: -DT=int
   other: gcc -DT=aint
*/
typedef int aint __attribute__((aligned(8)));
struct s {
  char c;
  T x;
};
void f(int *a, int n) {
  a[8] = 1;
  a[sizeof(struct s)] = 2;
}
#include "include/main.h"
