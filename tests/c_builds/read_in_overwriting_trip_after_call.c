/* The store to b[1] in trip 1 is removed as overwritten before any read, though trip 4 reads it before it overwrites it.
*/
int printf(const char *, ...);
int in[8] = {1, 2, 3, 4, 5}, out[4];
static void clear(int *p) {
  for (int i = 0; i < 4; i++)
    p[i] = 0;
}
int f(int n) {
  int b[4];
  clear(b);
  for (int i = 0; i < n; i++)
    b[i % 3] = in[i] + b[1];
  for (int i = 1; i < 4; i++)
    out[i] = b[i];
  return b[0];
}
int main(void) {
  f(5);
  printf("%d\n", out[1]);
}
