/* `__INT_FAST16_TYPE__` is taken to describe the target, but gcc and clang differ in it.
   cc: gcc
   or: clang-22
*/
int printf(const char *, ...);
int a[9], k;

void f(void) {
  a[0] = 1;
  if (sizeof(__INT_FAST16_TYPE__) == 8)
    a[0] = 2;
}

int main(void) { f(); printf("%d %d %d\n", a[0], a[1], a[2]); return 0; }
