/* In C89 the literal outlasts its loop, so new braces would end its life.
   cc: gcc -std=gnu89 -O2
*/
int printf(const char *, ...);
int a[8];
int f(int n) {
  int i, *p = a;
  if (n)
    for (i = 0; i < 8; i++)
      if (i < 7)
        a[i] = 1;
      else
        p = (int[]){5, 6};
  for (i = 1; i < 7; i++)
    a[i] = 2;
  return p[n];
}
int main(int argc, char **argv) { printf("%d\n", f(argc)); return 0; }
