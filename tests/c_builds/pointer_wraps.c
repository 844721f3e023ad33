/* Pointers wrap around under this flag.
   cc: gcc -fno-strict-overflow
*/
int printf(const char *, ...);
void g(int *a, unsigned long k) {
  char *p = (char *)a;
  a[1] = 1;
  if (p + k >= p)
    a[1] = 2;
}
void f(int *a) { g(a, -1UL); }
int main(void) {
  int a[16] = {0};
  f(a);
  printf("%d %d %d\n", a[1], a[4], a[8]);
}
