/* The enumerators come from another file.
   other: gcc -DALPHA
*/
enum {
#include "include/list.def"
};
void f(int *a, int n) {
  a[0] = 1;
  a[R] = 2;
}
#include "include/main.h"
