/* A `__LINE__` that `##` builds is not seen, so no `#line` keeps it.
   cc: gcc
*/
int printf(const char *, ...);
int a[9], k;
#define CAT(x, y) x##y
void f(void) {
  a[0] = 1;
  a[1] = 1;
  a[0] = 2;
}
int g(void) { return CAT(__LI, NE__); }
int main(void) { f(); printf("%d %d %d\n", a[0], a[1], a[2] + g()); return 0; }
