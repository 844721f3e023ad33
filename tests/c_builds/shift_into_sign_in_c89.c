/* A signed `<<` is taken not to wrap, also in C89, which does not make a shift into the sign bit undefined.
   cc: gcc -std=c89
*/
int printf(const char *, ...);
int o;
void f(int x) {
  o = 1;
  if ((x << 1) >= 0) o = 2;
  if (x < 0) o = 3;
}
int main(void) { f(0x40000000); printf("%d\n", o); return 0; }
