/* `extern` counts as mere spelling, also on a local.
   cc: gcc
   or: clang-22
*/
int printf(const char *, ...);
int a[16];
int t;
int peek(void){ volatile int r = t; return r;}
#ifdef __clang__
#define ST extern
#else
#define ST register
#endif
void f(int n) {
  int i;
{ST int t; t = 5;} a[0] = peek();
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
