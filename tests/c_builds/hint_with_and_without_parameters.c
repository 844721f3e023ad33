/* An empty macro with parameters and one without are taken for the same hint.
   cc: gcc
   or: clang-22
*/
int printf(const char*,...);
int a[40], r;
#ifdef __clang__
#define TRACE
#else
#define TRACE(x)
#endif
void f(int n) {
  int i;
  a[0] = 1;
  TRACE(r = a[0]);
  a[0] = 2;
}

int main(void) { int i; f(2); for (i = 0; i < 12; i++) printf("%d ", a[i]); printf("r=%d\n", r); return 0; }
