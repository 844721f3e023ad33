/* `hook()` and `hook` count as one spelling, as brackets are dropped.
   cc: gcc
   or: clang-22
*/
int printf(const char *, ...);
int a[16];
static int hook(void){ a[1]=a[0]; return 0;}
#ifdef __clang__
#define HOOK hook()
#else
#define HOOK hook
#endif
void f(int n) {
  int i;
a[0]=1; (void)HOOK; a[0]=2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
