/* The flag reaches the compiler through -Wp.
   cc: gcc -Wp,-fwrapv
*/
int printf(const char *, ...);
void g(int *a, int n) {
  int m = n + 1;
  a[1] = 1;
  if (m > n)
    a[1] = 2;
}
void f(int *a) { g(a, 2147483647); }
int main(void) {
  int a[16] = {0};
  f(a);
  printf("%d %d %d\n", a[1], a[4], a[8]);
}
