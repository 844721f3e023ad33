/* An empty macro is taken for a hint, though another build has no definition and calls the function.
   cc: gcc
   or: gcc -D__DEBUG
*/
int printf(const char*,...);
int a[40], r;
void __trace(int *p) { r = *p; }
#ifndef __DEBUG
#define __trace(p)
#endif
void f(int n) {
  int i;
  a[0] = 1;
  __trace(a);
  a[0] = 2;
}

int main(void) { int i; f(2); for (i = 0; i < 12; i++) printf("%d ", a[i]); printf("r=%d\n", r); return 0; }
