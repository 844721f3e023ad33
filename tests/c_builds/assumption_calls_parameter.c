/* A call through a bracketed parameter counts as a steady argument of an assumption.
   or: clang-22
*/
#ifdef __clang__
#define H(x) ((void)(x))
#else
#define H(x) ((void)0)
#endif
void g(int*a){a[1]=a[0];}
void k(int *a, void(*p)(int*)){a[0]=1;H((p)(a));a[0]=2;}
void f(int *a, int n) {
k(a,g);
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
