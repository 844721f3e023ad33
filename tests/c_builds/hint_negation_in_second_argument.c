/* A `!` in the second argument of `__builtin_expect` is counted as cancelling one in the first.
   cc: gcc
   or: clang-22
*/
int printf(const char *, ...);
int a[9], k;
#if defined __clang__
#define L(x) __builtin_expect(!(x), !0)
#else
#define L(x) (x)
#endif
void f(void) {
  a[0] = 1;
  if (L(1))
    a[0] = 2;
}

int main(void) { f(); printf("%d %d %d\n", a[0], a[1], a[2]); return 0; }
