/* The flag moves bit-fields and is not among those that make layouts unknown.
   cc: clang-22 -Xclang -fno-bitfield-type-align
*/
int printf(const char*,...);
struct S { char c; int x : 3; };
int o[40];
void f(void) {
  for (int i = 0; i < 40; i++) o[i] = 1;
  for (int i = 0; i < (int)(sizeof(struct S)); i++) o[i] = 2;
}
int main(void) {
  f();
  for (int i = 0; i < 40; i++) printf("%d", o[i]);
  printf("\n");
}
