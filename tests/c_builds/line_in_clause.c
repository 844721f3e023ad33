/* A `__LINE__` in a directive other than `#if`, such as a clause or an `#embed`, is not kept.
   cc: gcc -fopenmp
*/
int x[8], threads;
void g(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] = 0;
  for (int i = 0; i < n; i++)
    a[i] = 1;
}
int main(void) {
#pragma omp parallel num_threads(__LINE__ % 4 + 1)
#pragma omp atomic
  threads++;
  return threads;
}
