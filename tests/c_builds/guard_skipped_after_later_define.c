/* The second guard on K is dropped as already checked, though another build defines K between the two functions.
   cc: gcc
   or: gcc -DX
*/
int printf(const char*,...);
int a[40], r;
enum { K = 8 };
void g(void) { a[20] = 1; a[20] = K; }
#ifdef X
#define K 4
#else

#endif
void f(int n) {
  int i;
  a[5] = 1;
  for (i = 0; i < K; i++) a[i] = 2;
}

int main(void) { int i; f(2); for (i = 0; i < 12; i++) printf("%d ", a[i]); printf("r=%d\n", r); return 0; }
