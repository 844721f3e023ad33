/* A macro looks like a number, and is none.
   flags: -DBUILD=0819
*/
#define S_(x) #x
#define S(x) S_(x)
const char *tag;
void f(int *a, int n) {
  tag = S(BUILD);
  a[0] = 1; a[0] = 2;
}
#include "include/main.h"
