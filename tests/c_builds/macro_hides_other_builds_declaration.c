/* Another build reads an enumerator before the macro of that name is defined.
   or: gcc -DX
*/
#ifdef X
enum { N = 5 };
#else
#define N 4
#endif
static const int k = N;
#ifndef N
#define N 4
#endif
void f(int *a, int n) {
  a[4] = 1;
  a[k] = 2;
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
