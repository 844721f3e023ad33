/* Before C23, a quote after a number starts a character.
   cc: gcc -std=gnu99
*/
#define Z 1'a'/*
*/
void f(int *a) { a[0] = 1; a[0] = 2; }
int main(void) { int a[1]; f(a); return a[0] - 2; }
