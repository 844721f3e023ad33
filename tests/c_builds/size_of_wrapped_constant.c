/* The size of a constant is taken through `__extension__`.
   other: gcc -DX
*/
int printf(const char *, ...);
#ifdef X
#define N ((char)4)
#else
#define N 4
#endif
void f(int *a) {
  a[4] = 1;
  a[sizeof(__extension__ N)] = 2;
}
int main(void) {
  int a[16] = {0};
  f(a);
  printf("%d %d %d\n", a[1], a[4], a[8]);
}
