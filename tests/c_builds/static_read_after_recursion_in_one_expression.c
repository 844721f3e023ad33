/* One expression sets a static, recurses and reads it, but the inner call's store to it is removed as dead.
*/
int printf(const char *, ...);
int r;
void f(int n) {
  static int s;
  if (n > 0)
    s = 1, f(n - 1), r = s;
  s = 7;
}
int main(void) {
  f(1);
  printf("%d\n", r);
}
