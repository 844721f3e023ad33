/* Clang folds a comma in the guard, so `1,1` passes for 1.
   flags: -DN=1
   or: clang-22 -DN=1,1
*/
void f(int *a, int n) {
  a[4] = 1;
  a[(3 * N) + 1] = 2;
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
