/* A flag after -Xclang outweighs a later driver flag, but the last word is taken to win.
   cc: clang-22 -Xclang -fshort-enums -fno-short-enums
*/
int printf(const char*,...);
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
