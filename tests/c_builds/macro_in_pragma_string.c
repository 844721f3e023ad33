/* The guard does not follow a macro in the string of a `_Pragma`, so a store that another build's clause reads goes.
   cc: gcc -fopenmp
   or: gcc -fopenmp -DWIDE
*/
#ifdef WIDE
#define THREADS t[0]
#else
#define THREADS 1
#endif
int first, threads;
int main(void) {
  int t[1];
  t[0] = 1;
  first = t[0];
  t[0] = 3;
  _Pragma("omp parallel num_threads(THREADS)")
  _Pragma("omp atomic")
  threads++;
  return threads;
}
