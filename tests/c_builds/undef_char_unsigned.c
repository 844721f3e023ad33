/* An `#undef` of a macro that the compiler lacks says nothing of the target.
   cc: gcc
*/
#undef __CHAR_UNSIGNED__
int printf(const char *, ...);
void f(int *a, char c) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  if (c >= 0)
    for (int i = 0; i < 8; i++) a[i] = 2;
}
int main(void) { int a[8] = {0}; f(a, -1); printf("%d\n", a[0]); }
