/* The guard asks whether a hint is a macro only after an `#undef`, where no build has it.
   cc: clang-22
   or: gcc
*/
int printf(const char *, ...);
int a[16];
#ifdef __clang__
#define __attribute__(x)
#endif
struct s { char c; int x; } __attribute__((packed));
#undef __attribute__
void f(int n) {
  for (int i = 0; i < 16; i++) a[i] = 1;
  for (int i = 0; i < (int)sizeof(struct s); i++) a[i] = 2;
}
int main(void) { f(5); for (int i = 0; i < 16; i++) printf("%d", a[i]); printf("\n"); return 0; }
