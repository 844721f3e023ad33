/* The guard repeats a condition on the compiler after its own branch has made it false.
   or: clang-22
*/
#if !defined(AT) && __GNUC__ >= 5
#define AT(x) a[x]
#endif
#ifndef AT
#define AT(x) a[x + 1]
#endif
void f(int *a, int n) {
a[4]=1; AT(4)=2;
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
