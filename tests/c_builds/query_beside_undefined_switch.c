/* A `__has_attribute` goes unchecked if another macro of its condition is undefined later.
   or: clang-22
*/
#define V 1
#if V && __has_attribute(noipa)
#define AT(x) a[x]
#endif
#ifndef AT
#define AT(x) a[x + 1]
#endif
#undef V
void f(int *a, int n) {
a[4]=1; AT(4)=2;
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
