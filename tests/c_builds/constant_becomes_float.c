/* A floating constant of the same value and size passes for an integer.
   flags: -DN=4
   or: gcc -DN=4.0f
*/
void f(int *a, int n) {
  a[4] = 1;
  a[(int)(N / 8 * 8) + 4] = 2;
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
