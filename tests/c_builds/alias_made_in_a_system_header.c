/* Assembly in a system header gives an object a second name.
   cc: gcc -isystem include
*/
#include <vendor.h>
void f(int *a, int n) {
  first = n;
  int kept = second;
  first = 2;
  a[0] = kept;
}
#include "include/main.h"
