/* What Polly sees only in the unfolded form. Each CASE names a function, and how many of its stores to memory go whole
 * and how many in part. `main` runs them at several sizes, with arrays that are apart and that overlap. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct image { int w, h; double *p, *q; };
typedef void Kernel(int, int, double *, double *, struct image *, struct image *);
static struct { const char *name; Kernel *run; } kernels[48];
static int count;

#define CASE(name, removed, narrowed)                                 \
  Kernel name;                                                        \
  __attribute__((constructor)) static void add_##name(void) {         \
    kernels[count++] = (typeof(*kernels)){#name, name};               \
  }                                                                   \
  void name(int n, int m, double *a, double *b, struct image *out, struct image *in)
#define FOR(i, from, to) for (int i = from; i < (to); i++)

CASE(memset_keeps_its_ends, 0, 1) {
  memset(a, 0, n * sizeof *a);
  FOR(i, 1, n - 1) a[i] = 2 * b[i];
}

CASE(memset_kept_for_a_read, 0, 0) {
  memset(a, 0, n * sizeof *a);
  FOR(i, 1, n - 1) a[i] += 2 * b[i];
}

CASE(memset_of_any_byte_keeps_its_ends, 0, 1) {
  memset(a, m + 60, n * sizeof *a);
  FOR(i, 1, n - 1) a[i] = 2 * b[i];
}

CASE(memset_of_bytes_is_cut_only_if_they_are_whole_elements, 0, 1) {
  memset(a, 1, (size_t)n * 4 + m);
  FOR(i, 1, n) a[i] = 2 * b[i];
}

CASE(memset_of_rows_keeps_its_border, 0, 1) {
  if (n < 1 || m < 1) return;
  double(*rows)[m] = (void *)a;
  memset(rows, 0, sizeof(double) * m * n);
  FOR(i, 1, n - 1) FOR(j, 1, m - 1) rows[i][j] = b[j];
}

CASE(memcpy_hides_a_fill, 1, 0) {
  FOR(i, 0, n) a[i + 900] = 3;
  memcpy(a + 900, b, n * sizeof *a);
}

CASE(memcpy_keeps_what_it_reads, 0, 0) {
  double *t = malloc(n * sizeof *t);
  FOR(i, 0, n) t[i] = b[i] * b[i];
  memcpy(a, t, n * sizeof *t);
  free(t);
}

CASE(memcpy_needs_half_of_a_temporary, 0, 1) {
  double *t = malloc(n * sizeof *t);
  FOR(i, 0, n) t[i] = b[i] * b[i];
  memcpy(a, t, n / 2 * sizeof *t);
  free(t);
}

CASE(memmove_between_two_arrays_is_cut, 0, 1) {
  memmove(a, b, n * sizeof *a);
  FOR(i, 0, n / 2) a[i] = 1;
}

CASE(memmove_kept_within_one_array, 0, 0) {
  memmove(a + 1, a, n * sizeof *a);
  FOR(i, 0, n / 2) a[i] = 1;
}

static double *pixel(struct image *image, int y, int x) { return &image->p[y * image->w + x]; }

CASE(fill_through_an_accessor_keeps_its_border, 0, 1) {
  FOR(y, 0, out->h) FOR(x, 0, out->w) *pixel(out, y, x) = 0;
  FOR(y, 1, out->h - 1) FOR(x, 1, out->w - 1) *pixel(out, y, x) = 2 * *pixel(in, y, x);
}

CASE(fill_through_an_accessor_kept_for_a_read, 0, 0) {
  FOR(y, 0, out->h) FOR(x, 0, out->w) *pixel(out, y, x) = 0;
  FOR(y, 1, out->h - 1) FOR(x, 1, out->w - 1) *pixel(out, y, x) += *pixel(in, y, x);
}

/* Polly by itself would take `p` and `q` to be apart. */
CASE(two_pointers_of_one_object_are_tested_for_overlap, 0, 1) {
  FOR(i, 0, n) out->p[i] = 0;
  FOR(i, 1, n - 1) out->p[i] = out->q[i] + 1;
}

/* The first loop may set `out->w` to zero, and then `in` need not point anywhere. */
CASE(fill_kept_where_it_may_change_a_size, 0, 0) {
  int *cells = (int *)a;
  FOR(i, 0, n) cells[i] = 0;
  FOR(i, 0, out->w) cells[i] = in->p[i];
}

CASE(flat_fill_keeps_the_border_of_its_rows, 0, 1) {
  FOR(i, 0, n * m) a[i] = 5;
  FOR(i, 1, n - 1) FOR(j, 1, m - 1) a[i * m + j] = b[j];
}

static volatile long limit;

CASE(fill_is_cut_below_any_limit, 0, 1) {
  long last = limit;
  FOR(i, 0, n) a[i] = 1;
  for (long i = 0; i < n; i++)
    if (i <= last) a[i] = b[i];
}

static void fill(double *from, double *to, double value) {
  for (; from != to; from++) *from = value;
}

CASE(fill_between_two_pointers_is_cut, 0, 1) {
  fill(a, a + n, 1);
  FOR(i, 1, n - 1) a[i] = b[i];
}

static void check(int holds) {
  if (!holds) {
    int missing = 1 - holds;
    printf("a check failed by %d\n", missing);
    exit(0);
  }
}

CASE(fill_is_cut_before_a_checked_loop, 0, 1) {
  FOR(i, 0, n) a[i] = 1;
  FOR(i, 1, n - 1) {
    check(i < 30 + m);
    a[i] = b[i];
  }
}

enum { LENGTH = 2048 };
static double cells[2 * LENGTH];

static void print_cells(void) {
  unsigned long hash = 0;
  for (volatile int i = 0; i < sizeof cells; i++) hash = hash * 31 + ((unsigned char *)cells)[i];
  printf("%lx\n", hash);
}

static void run(int kernel, int n, int m, double *a, double *b) {
  struct image out = {m, n, a, b}, in = {m, n, b, a};
  for (volatile int i = 0; i < 2 * LENGTH; i++) cells[i] = i / 7.0;
  limit = n % 2 ? __LONG_MAX__ : m;
  printf("%s %d %d ", kernels[kernel].name, n, m);
  kernels[kernel].run(n, m, a, b, &out, &in);
  print_cells();
}

int main(void) {
  static const int sizes[][2] = {{0, 0}, {1, 4}, {2, 0}, {3, 3}, {8, 8}, {17, 5}, {30, 24}};
  for (int kernel = 0; kernel < count; kernel++)
    for (int size = 0; size < 7; size++) {
      run(kernel, sizes[size][0], sizes[size][1], cells, cells + LENGTH);
      run(kernel, sizes[size][0], sizes[size][1], cells + 2, cells + 1);
      run(kernel, sizes[size][0], sizes[size][1], cells + 1, cells + 2);
    }
  struct image emptied = {2, 2, cells, cells};
  fill_kept_where_it_may_change_a_size(1, 0, (double *)&emptied, NULL, &emptied, NULL);
  /* The check of the last case fails, and what that has stored by then must be there. */
  atexit(print_cells);
  run(count - 1, 40, 0, cells, cells + LENGTH);
}
