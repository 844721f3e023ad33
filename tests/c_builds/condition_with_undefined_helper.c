/* A condition gets no guard if its function-like macro is undefined before the function.
   or: clang-22
*/
#define HAS(x) __has_attribute(x)
#if HAS(noipa)
#define AT(x) a[x]
#endif
#ifndef AT
#define AT(x) a[x + 1]
#endif
#undef HAS
void f(int *a, int n) {
a[4]=1; AT(4)=2;
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
