/* The store to B[1] in trip 2 is removed as overwritten before any read, though trip 3 reads it as B[m + 1].
*/
int printf(const char *, ...);
int in[64] = {1, 2, 3, 4}, out[64];
static void fill(int *p, int n) {
  for (int i = 0; i < n; i++)
    p[i] = in[i] + i;
}
int f(int n, int m) {
  int B[64];
  fill(B, 64);
  for (int i = 0; i < n; i++)
    B[i / 2] = in[i] + B[m + 1];
  for (int i = 1; i < 64; i++)
    out[i] = B[i];
  return B[0];
}
int main(void) {
  f(4, 0);
  printf("%d\n", out[1]);
}
