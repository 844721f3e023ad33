/* A quote after a number is read as a digit separator before C23, so a false comment hides a conditional.
   or: gcc -DX
*/
void f(int *a, int n) {
a[0]=1;
#if 0
1'0 /*'
#endif
#ifdef X
a[1]=a[0];
#endif
#if 0
*/
#endif
a[0]=2;
}
int printf(const char *, ...);
int main(void) { int a[40] = {0}, i; f(a, 3); for (i = 0; i < 40; i++) printf("%d ", a[i]); return 0; }
