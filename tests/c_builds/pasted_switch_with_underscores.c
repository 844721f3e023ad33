/* A switch that only pasting or quoting looks at is not guarded if its name starts with two underscores.
   cc: gcc
   or: gcc -D__DBG
*/
int printf(const char*,...);
int a[40], r;
#define PH_1 0,
#define SEC(a,b,...) b
#define I3(x) SEC(x 1, 0, 0)
#define I2(v) I3(PH_##v)
#define ON(x) I2(x)
#define WHEN(s) if (ON(__DBG)) s
void f(int n) {
  int i;
  a[0] = 1;
  WHEN(r = a[0]);
  a[0] = 2;
}

int main(void) { int i; f(2); for (i = 0; i < 12; i++) printf("%d ", a[i]); printf("r=%d\n", r); return 0; }
