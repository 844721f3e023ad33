/* The guard does not follow the macros in the parameters of `#embed`.
   cc: clang-22 -std=c23
   flags: -DN=1
   or: clang-22 -std=c23 -DN=2
*/
int printf(const char *, ...);
static const char d[] = {
#embed "include/main.h" limit(N)
};
void f(int *a) {
  a[1] = 7;
  a[sizeof d] = 9;
}
int main(void) {
  int a[4] = {0};
  f(a);
  printf("%d %d %d\n", a[1], a[2], a[3]);
  return 0;
}
