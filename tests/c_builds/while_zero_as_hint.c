/* `while (0)` counts as an assumption that does nothing, though it governs the next statement.
   cc: gcc
   or: clang-22
*/
int printf(const char *, ...);
int a[16];
#ifdef __clang__
#define GCC_ONLY while (0)
#else
#define GCC_ONLY
#endif
void f(int n) {
  int i;
a[0]=1; GCC_ONLY { ; a[0]=2; }
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
