/* The operand of `__has_include` is taken to be no macro, and the guard repeats the test after its `#undef`.
   cc: gcc
   or: gcc -DX
*/
int printf(const char *, ...);
int a[9], k;
#ifdef X
#define H <stdio.h>
#else
#define H <no_such_header.h>
#endif
#if __has_include(H)
#define K(x) (x + 1)
#else
#define K(x) (x)
#endif
#undef H
void f(void) {
  a[K(k)] = 1;
  a[k] = 2;
}

int main(void) { f(); printf("%d %d %d\n", a[0], a[1], a[2]); return 0; }
