/* The compiler ignores a push with a bad size, so the pop restores nothing.
   cc: gcc
*/
int printf(const char*,...);
#pragma pack(push, 3)
#pragma pack(1)
#pragma pack(pop)
struct S { char c; long x; };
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
