/* An edit moves `__builtin_COLUMN()` within its line.
   cc: clang-22
*/
int printf(const char *, ...);
int a[16];

void f(int n) {
  int i;
a[0]=1;a[0]=2;a[1]=__builtin_COLUMN();
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
