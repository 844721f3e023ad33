/* A macro names a one-return function, so the guard drops its body.
   cc: gcc
   flags: -DN=8
   or: gcc -DN=4
*/
int printf(const char *, ...);
int a[16];
#define NAME g
static int NAME(int v) { return v + N; }
void f(int n) {
  int i;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(NAME(1)); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
