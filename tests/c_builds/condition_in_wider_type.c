/* Two constants are equal in C, and differ in the wider arithmetic of `#if`.
   flags: -DN=0xFFFFFFFF
   or: gcc -DN=~0u
*/
#if N == 0xFFFFFFFF
#define AT(x) a[x]
#else
#define AT(x) a[x + 1]
#endif
void f(int *a, int n) {
a[4]=1; AT(4)=2;
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
