/* The optional part is no fixed part of the name.
   other: gcc -DSEEN
*/
#ifdef SEEN
#define READ_a a[0]
#else
#define READ_a 1
#endif
#define JOIN(x, ...) x ## __VA_OPT__(__VA_ARGS__)
void f(int *a, int n) {
  a[0] = 1;
  a[1] = JOIN(READ_, a);
  a[0] = 2;
}
#include "include/main.h"
