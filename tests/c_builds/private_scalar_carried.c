/* A private scalar carries its value between the trips of one thread, but the loop is split and each part gets a new copy.
   cc: gcc -fopenmp
*/
int printf(const char *, ...);
int a[16], c[16];
void f(int x) {
  int t;
#pragma omp parallel for private(t) schedule(static, 4) num_threads(2)
  for (int i = 0; i < 16; i++) {
    if (i % 4 == 0)
      t = x + i;
    a[i] = t;
    c[i] = 0;
  }
  for (int i = 2; i < 7; i++)
    c[i] = 1;
}
int main(void) {
  f(100);
  for (int i = 0; i < 16; i++)
    printf("%d ", a[i]);
  printf("\n");
}
