/* A compiler's own macro is read by code, not by a condition, and gets no guard.
   cc: gcc
   or: clang-22
*/
int printf(const char *, ...);
int a[16];
#define NEW (__GNUC__ >= 5)
void f(int n) {
  int i;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(NEW ? 8 : 4); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
