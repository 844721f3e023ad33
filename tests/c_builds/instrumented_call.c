/* A hook that the compiler calls reads a store.
   cc: gcc -finstrument-functions
*/
int printf(const char *, ...);
static int state;
int seen;
__attribute__((no_instrument_function)) void __cyg_profile_func_enter(void *x, void *y) { seen += state; }
__attribute__((no_instrument_function)) void __cyg_profile_func_exit(void *x, void *y) {}
static void g(int *p) { p[0] = 1; }
void f(int *a) { state = 7; g(a); state = 0; }
int main(void) { int a[1]; f(a); printf("%d\n", seen); }
