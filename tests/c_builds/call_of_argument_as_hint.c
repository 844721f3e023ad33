/* `(x)()` and `(x)` count as one spelling.
   or: clang-22
*/
#ifdef __clang__
#define H(x) (x)()
#else
#define H(x) (x)
#endif
int *p; int g(void){p[1]=p[0];return 1;}
void f(int *a, int n) {
p=a;a[0]=1;H(g);a[0]=2;
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
