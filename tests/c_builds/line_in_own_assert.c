/* A macro named `assert` is taken not to use its line, also if it is the user's and stores it.
   cc: gcc
*/
int printf(const char *, ...);
int a[9], k;
#define assert(x) (a[2] = (x) ? 0 : __LINE__)
void f(void) {
  a[0] = 1;
  a[1] = 1;
  a[0] = 2;
  assert(k);
}

int main(void) { f(); printf("%d %d %d\n", a[0], a[1], a[2]); return 0; }
