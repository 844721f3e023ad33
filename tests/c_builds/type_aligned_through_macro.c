/* has_disguised_type misses an attribute that a macro brings into the typedef.
   cc: gcc
   flags: -DT=int
   or: gcc -DT=ai
*/
int printf(const char*,...);
int a[40], r;
#define AL __attribute__((aligned(8)))
typedef int AL ai;
struct s { char c; T x; };
void f(int n) {
  int i;
  a[5] = 1;
  for (i = 0; i < 16 - (int)sizeof(struct s); i++) a[i] = 2;
}

int main(void) { int i; f(2); for (i = 0; i < 12; i++) printf("%d ", a[i]); printf("r=%d\n", r); return 0; }
