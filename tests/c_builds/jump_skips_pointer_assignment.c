/* A jump inside the value skips the assignment to a pointer.
*/
int printf(const char *, ...);
int f(int n) {
  int b[1], c[1], *p = b;
  b[0] = 5;
  c[0] = 6;
  p = ({
    if (n)
      goto done;
    c;
  });
done:
  return p[0];
}
int main(void) { printf("%d\n", f(1)); }
