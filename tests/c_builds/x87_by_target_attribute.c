/* A `target` attribute or pragma moves a function to the x87, but has_plain_floats goes by the unit's first macros, so a rounded store and an unrounded expression count as one value.
   cc: gcc
*/
int printf(const char *, ...);
double t, o, seen, a = 1e16, b = 1;
__attribute__((target("fpmath=387"))) void f(void) {
  t = a + b;
  o = t - a;
  seen = o;
  o = a + b - a;
}
int main(void) { f(); printf("%g\n", o); return 0; }
