/* The file's own `strlen` is not the library's. */
int printf(const char *, ...);
static unsigned long strlen(const char *p) { return p[0] + 40; }
char text[40] = "hello";
double A[32], B[32];
long other;
__attribute__((noinline)) long f(long n, double *a, double *b) {
  __builtin_memcpy(a, b, n * 8);
  for (long i = 4; i < n; i++) a[i] = 1;
  long k = 0;
  while (text[k]) k++;
  other = strlen(text);
  return k;
}
int main(void) { long k = f(20, A, B); printf("%ld %ld\n", k, other); }
