void fill(long n, double *restrict out, double *restrict in) {
  for (long i = 0; i < n; i++)
    out[i] = 0;
  for (long i = 0; i < n; i++)
    out[2 * n + i] = in[i];
  for (long i = 0; i < n; i++)
    out[i] = 1;
}
