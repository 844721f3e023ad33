/* A switch includes a standard header that defines a tested macro, which is checked only at the top of the file.
   cc: gcc
   or: gcc -DX
*/
int printf(const char *, ...);
int a[16];
#ifdef X
#include <stdlib.h>
#endif
#ifndef RAND_MAX
#define RAND_MAX 32767
enum {K=8};
#else
enum {K=4};
#endif
typedef char B[K];
void f(int n) {
  int i;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(sizeof(B)); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
