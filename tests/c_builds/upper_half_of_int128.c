/* A constant in the upper half of `unsigned __int128` is taken to be negative.
*/
int printf(const char *, ...);
void f(int *o) {
  o[0] = 1;
  if ((unsigned __int128)-1 < 5) o[0] = 2;
}
int main(void) { int o = 0; f(&o); printf("%d\n", o); }
