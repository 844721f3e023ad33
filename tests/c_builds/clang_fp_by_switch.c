/* A switch chooses a pragma that changes how floating point is computed.
   cc: clang-22
   other: clang-22 -DX
*/
int printf(const char *, ...);
#ifdef X
#pragma clang fp eval_method(extended)
#endif
void f(int *a) {
  a[4] = 1;
  a[sizeof(1.f + 1.f)] = 2;
}
int main(void) {
  int a[16] = {0};
  f(a);
  printf("%d %d %d\n", a[1], a[4], a[8]);
}
