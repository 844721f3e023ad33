/* The reduction itself stores to its variable.
   cc: gcc -fopenmp
*/
int printf(const char *, ...);
int f(int *a) {
  int s = 5;
#pragma omp parallel for reduction(&& : s)
  for (int i = 0; i < 8; i++)
    a[i] = 1;
  for (int i = 0; i < 8; i++)
    a[i] = 2;
  return s;
}
int main(void) {
  int a[8];
  printf("%d\n", f(a));
}
