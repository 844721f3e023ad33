/* The check on the argument of an assumption ends at a semicolon inside it.
   or: clang-22
*/
#ifdef __clang__
#define H(x) ((void)(x))
#else
#define H(x) ((void)0)
#endif
void f(int *a, int n) {
a[0]=1;H(({n;a[1]=a[0];}));a[0]=2;
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
