/* A followed function reads through its parameter only in a clause, so the caller's store goes.
   cc: gcc -fopenmp
*/
int threads;
static void g(int *p) {
#pragma omp parallel num_threads(*p)
#pragma omp atomic
  threads++;
}
int first;
int main(void) {
  int t[1];
  t[0] = 1;
  first = t[0];
  t[0] = 3;
  g(t);
  return threads;
}
