/* A blank before omp in a _Pragma string makes the macro a harmless hint.
   cc: clang-22 -fopenmp
   or: gcc -fopenmp
*/
int printf(const char*,...);
int a[40], r;
#ifdef __clang__
#define PAR
#else
#define PAR _Pragma(" omp parallel for private(t)")
#endif
void f(int n) {
  int i;
int t; a[9]=1; a[9]=2; t = 5;
PAR
for (i = 0; i < 4; i++) { t = i; a[i] = t; }
r = t;
}

int main(void) { int i; f(2); for (i = 0; i < 12; i++) printf("%d ", a[i]); printf("r=%d\n", r); return 0; }
