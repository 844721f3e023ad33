/* The guard evaluates a macro at file scope, where its new text means something else than in the function.
   cc: gcc
   or: gcc -DX
*/
int printf(const char *, ...);
int a[16];
enum { K = 8 };
#ifdef X
#define N K
#else
#define N 8
#endif
void f(int n) {
  int i;
enum { K = 4 };
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(N); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
