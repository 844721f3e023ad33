/* An attribute after `struct` hides a local record from the check on alignment hints.
   or: clang-22
*/
#ifdef __clang__
#define A __attribute__((aligned(8)))
#else
#define A
#endif
void f(int *a, int n) {
struct __attribute__((unused)) s {int c A;};  a[4] = 1;
  a[sizeof(struct s)] = 2;
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
