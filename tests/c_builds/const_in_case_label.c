/* A `const` local that clang folds in a `case` label has its initializer replaced by 0.
   cc: clang-22
*/
int printf(const char *, ...);
int f(int n) {
  const int k = sizeof n;
  switch (n) {
  case k:
    return 1;
  }
  return 0;
}
int main(void) {
  printf("%d\n", f(4));
}
