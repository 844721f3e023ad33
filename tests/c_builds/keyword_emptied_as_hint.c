/* A keyword that one compiler defines away is taken for a hint, and gets no guard.
   or: clang-22
*/
int printf(const char *, ...);
int a[16];
#ifdef __clang__
#define __complex__
#endif
void f(int n) {
  for (int i = 0; i < 16; i++) a[i] = 1;
  for (int i = 0; i < (int)sizeof(__complex__ float); i++) a[i] = 2;
}
int main(void) { f(5); for (int i = 0; i < 16; i++) printf("%d", a[i]); printf("\n"); return 0; }
