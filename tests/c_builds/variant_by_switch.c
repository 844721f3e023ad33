/* A switch gives a function a variant.
   cc: gcc -fopenmp
   other: gcc -fopenmp -DX
*/
int printf(const char *, ...);
int v(int x) { return x + 1; }
#ifdef X
#pragma omp declare variant(v) match(implementation = {vendor(gnu)})
#endif
int h(int x) { return x; }
void f(int *a) {
  a[1] = 1;
  a[h(1)] = 2;
}
int main(void) {
  int a[16] = {0};
  f(a);
  printf("%d %d %d\n", a[1], a[4], a[8]);
}
