/* An unsigned `_BitInt` of the size of `int` passes the guard for an `int`, though it is not promoted.
   cc: clang-22 -std=c23
   or: clang-22 -std=c23 -DX
*/
int printf(const char *, ...);
int a[16];
#ifdef X
#define N 100000uwb
#else
#define N 100000
#endif
void f(int n) {
  for (int i = 0; i < 16; i++) a[i] = 1;
  for (int i = 0; i < (-N < 0 ? 9 : 3); i++) a[i] = 2;
}
int main(void) { f(5); for (int i = 0; i < 16; i++) printf("%d", a[i]); printf("\n"); return 0; }
