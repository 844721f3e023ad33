/* Clang applies an attribute of a forward declaration to the enumeration.
   cc: clang-22
*/
int printf(const char*,...);
enum __attribute__((packed)) E;
enum E { A };
int o[40];
void f(void) {
  for (int i = 0; i < 40; i++) o[i] = 1;
  for (int i = 0; i < (int)(sizeof(enum E)); i++) o[i] = 2;
}
int main(void) {
  f();
  for (int i = 0; i < 40; i++) printf("%d", o[i]);
  printf("\n");
}
