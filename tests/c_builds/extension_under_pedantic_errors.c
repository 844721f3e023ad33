/* Under this flag clang has no extensions, so the second loop is short.
   cc: clang-22 -std=c99 -pedantic-errors
   flags: --no-macro-guard
*/
int printf(const char *, ...);
#if __has_extension(c_static_assert)
#define LENGTH 64
#else
#define LENGTH 8
#endif

void fill(int *out) {
  for (int i = 0; i < 64; i++) out[i] = 1;
  for (int i = 0; i < LENGTH; i++) out[i] = i;
}

int main(void) {
  int out[64] = {0};
  fill(out);
  printf("%d\n", out[20]);
  return 0;
}
