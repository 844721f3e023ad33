/* Brackets around one word are taken to group nothing, though the word is a macro for a sum.
   cc: gcc
   or: clang-22
*/
int printf(const char *, ...);
int a[9], k;
#define S k + 1
#if defined __clang__
#define V (S)
#else
#define V S
#endif
void f(void) {
  a[2 * V] = 1;
  a[2 * k + 1] = 2;
}

int main(void) { f(); printf("%d %d %d\n", a[0], a[1], a[2]); return 0; }
