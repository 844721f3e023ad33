/* A jump inside the value skips the assignment.
*/
int printf(const char *, ...);
int f(int n) {
  int x;
  x = 7;
  do {
    x = ({
      if (n)
        continue;
      2;
    });
  } while (0);
  return x;
}
int main(void) { printf("%d\n", f(1)); }
