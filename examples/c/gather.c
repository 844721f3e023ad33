void gather(int n, const int *from, const float *in, float *out) {
  for (int i = 0; i < n; i++)
    out[i] = in[from[i]];
}
