/* One macro is spelt with and without an escape.
   cc: gcc
   or: gcc -DX
*/
int printf(const char *, ...);
#ifdef X
#define é 3
#else
#define é 4
#endif
void f(int *a) {
  a[4] = 1;
  a[\u00e9] = 2;
}
int main(void) {
  int a[16] = {0};
  f(a);
  printf("%d %d %d\n", a[1], a[4], a[8]);
}
