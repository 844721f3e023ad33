/* A switch chooses a GNU `#assert`, which a later condition tests.
   or: gcc -DX
*/
#ifdef X
#assert m(x)
#endif
#if #m(x)
#define AT(i) a[i+1]
#else
#define AT(i) a[i]
#endif
void f(int *a, int n) {
a[4]=1;AT(4)=2;
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
