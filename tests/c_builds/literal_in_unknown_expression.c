/* A compound literal in an expression that is not modelled is missed, so the braces of a run-time test end its life.
   cc: gcc -O2
*/
int *none;
int g(int *a, int *b, int n) {
  int *p;
#pragma scop
  p = none ?: (int[]){1, 2, 3};
  for (int i = 0; i < n; i++) a[i] = 0;
  for (int i = 0; i < n; i++) a[i] = b[i];
#pragma endscop
  return p[1];
}
int x[8], y[8];
int main(void) { return g(x, y, 8); }
