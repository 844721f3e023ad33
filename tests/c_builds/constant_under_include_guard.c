/* A build may set the include guard of a header, and supply its constants.
   other: gcc -DCOUNT_H -DCOUNT=4
*/
#include "include/count.h"
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i] = n;
  for (int i = 0; i < COUNT; i++) a[i] = 2;
}
#include "include/main.h"
