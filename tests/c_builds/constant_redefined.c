/* Two functions see different definitions of one name.
   other: gcc -DSMALL
*/
#ifdef TINY
#define N 2
#else
#define N 8
#endif
void g(int *a) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  for (int i = 0; i < N; i++) a[i] = 2;
}
#undef N
#ifdef SMALL
#define N 4
#else
#define N 8
#endif
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  for (int i = 0; i < N; i++) a[i] = 2;
}
#include "include/main.h"
