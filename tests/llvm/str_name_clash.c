/* LLVM would call a new string `str`, once that function has been inlined away. */
#include <stdio.h>
struct job { const char *message; long limits[4]; };
static const struct job defaults = {"done\n", {1, 2, 3, 4}};
static void str(double *a, long n) { for (long i = 0; i < n; i++) a[i] = 0; }
void f(double *a, long n, struct job *restrict job) {
  *job = defaults;
  str(a, n);
  for (long i = 0; i < n; i++) a[i] = i;
  printf(job->message);
}
int main(void) { double a[8]; struct job job; void(*volatile p)(double*,long,struct job*)=f; p(a, 8, &job); }
