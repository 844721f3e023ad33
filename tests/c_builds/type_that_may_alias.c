/* A switch chooses a type that may alias.
   cc: gcc -O2
   or: gcc -O2 -DANY
*/
typedef short any_short __attribute__((may_alias));
#ifdef ANY
#define T any_short
#define P (T *)len
#else
#define T short
#define P &s
#endif
void g(int *restrict a, int *len, T *t) {
  for (int i = 0; i < *len; i++) a[i] = 1;
  *t = 2;
  for (int i = 0; i < *len; i++) a[i] = 2;
}
void f(int *a, int n) { short s; int *len = &n; g(a, len, P); }
#include "include/main.h"
