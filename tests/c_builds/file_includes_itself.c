/* The file includes itself under other macros. */
#ifndef NAME
#define NAME small
#define N 4
#include "file_includes_itself.c"
#undef NAME
#undef N
#define NAME big
#define N 8
#define LAST
#endif
void NAME(int *a) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  for (int i = 0; i < N; i++) a[i] = 2;
}
#ifdef LAST
int printf(const char *, ...);
int main(void) { static int a[8]; small(a); printf("%d\n", a[7]); }
#endif
