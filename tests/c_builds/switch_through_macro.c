/* A given macro reaches a condition through another macro, so only `X + 0` is checked.
   cc: gcc
   flags: -DX=2
   or: gcc -DX=1+1
*/
int printf(const char *, ...);
int a[16];
#define Y X
#if Y * 2 == 4
typedef char B[8];
#else
typedef char B[4];
#endif
void f(int n) {
  int i;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(sizeof(B)); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
