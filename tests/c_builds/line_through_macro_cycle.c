/* A macro in a cycle is remembered as not asking for `__LINE__` before the cycle is finished.
   cc: gcc
*/
int printf(const char *, ...);
int a[9], k;
int A, B;
#define A (B + __LINE__)
#define B A
void f(void) {
  a[0] = 1;
  a[1] = 1;
  a[0] = 2;
  a[2] = B;
}

int main(void) { f(); printf("%d %d %d\n", a[0], a[1], a[2]); return 0; }
