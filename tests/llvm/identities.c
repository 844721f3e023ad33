/* What a name stands for decides, not the name. Each function that keeps its stores has a twin that loses one. */
#define CASE(name, removed, narrowed) int name(void)
#define EACH(i) for (long i = 0; i < 64; i++)

int g[64], h[64], other[64];
extern int second_name[64] __attribute__((alias("g")));
void *calloc(unsigned long, unsigned long) __attribute__((malloc));
int mark(void) __attribute__((returns_twice));
int look(void);
void back(void);

CASE(store_kept_for_an_alias, 0, 0) {
  EACH(i) { g[i] = 1; h[i] = i ? second_name[i - 1] : 0; }
  EACH(i) g[i] = 2;
  return 0;
}

CASE(store_goes_beside_another_array, 1, 0) {
  EACH(i) { g[i] = 1; h[i] = i ? other[i - 1] : 0; }
  EACH(i) g[i] = 2;
  return 0;
}

CASE(store_kept_for_a_second_return, 0, 0) {
  int *t = calloc(64, sizeof *t);
    if (mark()) return t[h[0]];
  look();
  EACH(i) t[i] = 7 * i;
  back();
  return 0;
}

CASE(store_goes_after_a_plain_call, 1, 0) {
  int *t = calloc(64, sizeof *t);
    if (look()) return t[h[0]];
  look();
  EACH(i) t[i] = 7 * i;
  back();
  return 0;
}

__attribute__((noinline)) void free(void *memory) { h[0] = ((int *)memory)[5]; }

CASE(store_kept_for_a_free_of_its_own, 0, 0) {
  int *t = calloc(64, sizeof *t);
  EACH(i) t[i] = 7 * i;
  look();
  free(t);
  return 0;
}

int first[64];
extern int set_to_first[64];
void name_it(void) { __asm__(".set\tset_to_first, first"); }

CASE(store_kept_for_a_name_that_assembly_gives, 0, 0) {
  EACH(i) { first[i] = 1; h[i] = i ? set_to_first[i - 1] : 0; }
  EACH(i) first[i] = 2;
  return 0;
}
