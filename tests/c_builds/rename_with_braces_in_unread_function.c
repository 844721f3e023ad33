/* A function that cannot be read gives a global a second name, in a declaration with braces.
   cc: gcc
*/
int printf(const char *, ...);
extern int second[2];
void u(void) { __label__ z; extern __typeof__(int[sizeof(struct { short q; })]) second __asm__("first"); z:; }
int first[2], seen;
void f(void) {
  first[0] = 1;
  seen = second[0];
  first[0] = 2;
}
int main(void) { f(); printf("%d\n", seen); }
