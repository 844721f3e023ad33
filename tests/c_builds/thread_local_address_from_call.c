/* A function that returns the address of a thread-local counts as pure, so each thread is taken to store the same value.
   cc: gcc -fopenmp
*/
static _Thread_local int me;
static int *who(void) { return &me; }
int *o[8], *c[8];
int main(void) {
  for (int i = 0; i < 8; i++) o[i] = who();
  for (int i = 0; i < 8; i++) c[i] = o[i];
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 8; i++) o[i] = who();
  return o[0] == o[7];
}
