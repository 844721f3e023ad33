/* A variable that an attribute makes threadprivate is taken to have one value in all threads.
   cc: clang-22 -fopenmp -std=c23
*/
int k, o[8], c[8];
[[omp::directive(threadprivate(k))]];
void g(void) {
  for (int i = 0; i < 8; i++) o[i] = k;
  for (int i = 0; i < 8; i++) c[i] = o[i];
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 8; i++) o[i] = k;
}
int main(void) { k = 5; g(); return o[7]; }
