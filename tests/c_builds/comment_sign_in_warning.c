/* clang reads the rest of a `#warning` line as plain text, but the lexer starts a comment there and hides the code after it.
   cc: clang-22
*/
int printf(const char *, ...);
void f(int *a) {
  a[1] = 7;
#warning see dir/*
  a[2] = a[1];
  /* x */ a[1] = 2; a[3] = 1; a[3] = 2;
}
int main(void) {
  int a[4] = {0};
  f(a);
  printf("%d %d %d\n", a[1], a[2], a[3]);
  return 0;
}
