/* The guard evaluates a macro at file scope, but in a one-`return` function its other text names a parameter.
   or: gcc -DX
*/
int printf(const char *, ...);
int a[16];
enum { k = 8 };
#ifdef X
#define N k
#else
#define N 8
#endif
static int lim(int k) { return N; }
void f(int n) {
  for (int i = 0; i < 16; i++) a[i] = 1;
  for (int i = 0; i < lim(n); i++) a[i] = 2;
}
int main(void) { f(5); for (int i = 0; i < 16; i++) printf("%d", a[i]); printf("\n"); return 0; }
