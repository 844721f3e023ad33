void shift(int n, float *a, const float *b) {
  for (int i = 0; i < n; i++)
    a[i] = 0;
  for (int i = 0; i < n - 1; i++)
    a[i] = b[i];
}
