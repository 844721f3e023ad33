/* The enumerators come from a macro.
   other: gcc -DALPHA
*/
#ifdef ALPHA
#define CHANNELS(X) X(A) X(R) X(G)
#else
#define CHANNELS(X) X(R) X(G)
#endif
#define ITEM(x) x,
enum { CHANNELS(ITEM) };
void f(int *a, int n) {
  a[0] = 1;
  a[R] = 2;
}
#include "include/main.h"
