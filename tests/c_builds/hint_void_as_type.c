/* A macro for the type `void` is taken for an assumption that does nothing.
   cc: gcc
   or: clang-22
*/
int printf(const char *, ...);
int a[64];
#if defined __clang__
#define V void
#else
#define V
#endif

void f(void) {
  for (int i = 0; i < 40; i++) a[i] = 1;
  for (int i = 0; i < (int)(sizeof(const V)); i++) a[i] = 2;
}

int main(void) { f(); for (int i = 0; i < 64; i++) printf("%d ", a[i]); printf("\n"); return 0; }
