/* Each CASE names a function, and how many of its stores to memory go whole and how many in part.
 * `main` runs them all at several sizes and prints a checksum of memory after each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void Kernel(long, double *, double *, int *, int *);
static struct { const char *name; Kernel *run; } kernels[96];
static int count;

#define CASE(name, removed, narrowed)                                                   \
  Kernel name;                                                                          \
  __attribute__((constructor)) static void add_##name(void) {                           \
    kernels[count++] = (typeof(*kernels)){#name, name};                                 \
  }                                                                                     \
  void name(long n, double *restrict a, double *restrict b, int *restrict c, int *restrict x)
#define EACH(i) for (long i = 0; i < n; i++)

/* Ends a SCoP. */
__attribute__((noinline)) void barrier(void *memory) { __asm__ volatile("" : : "r"(memory) : "memory"); }
static double seen;
__attribute__((noinline)) void observe(double *value) { seen += *value; }

CASE(fill_keeps_its_border, 0, 1) {
  int m = n;
  double(*out)[m + 4] = (void *)a, (*in)[m] = (void *)b;
  for (int i = 0; i < m + 4; i++)
    for (int j = 0; j < m + 4; j++) out[i][j] = 0;
  for (int i = 0; i < m; i++)
    for (int j = 0; j < m; j++) out[i + 2][j + 2] = in[i][j];
}

CASE(overwritten_fill_goes, 1, 0) {
  EACH(i) c[i] = 1;
  EACH(i) c[i] = x[i];
}

CASE(fill_kept_under_a_condition, 0, 0) {
  EACH(i) c[i] = 1;
  EACH(i) if (x[i] > 3) c[i] = 2;
}

CASE(store_kept_before_a_conditional_one, 0, 0) {
  EACH(i) {
    c[i] = 1;
    if (x[i] > 3) c[i] = 2;
  }
}

static const signed char diagonal[4][4] = {{1}, {0, 92}, {0, 0, 1}, {0, 0, 0, 1}};
static const int mostly_zeros[40] = {3, 4};
static const int dense[4][4] = {{2, 3, 4, 5}, {3, 4, 5, 6}, {4, 5, 6, 7}, {5, 6, 7, 8}};
__attribute__((weak)) const int replaceable[40] = {3, 4};
int variable[40] = {3, 4};
static const double real[8] = {3, 4};

CASE(product_with_a_table_keeps_its_diagonal, 0, 1) {
  for (long i = 0; i < 4; i++)
    for (long j = 0; j < 4; j++) EACH(k) c[k] += diagonal[i][j] * x[k];
}

CASE(product_kept_for_a_dense_table, 0, 0) {
  for (long i = 0; i < 4; i++)
    for (long j = 0; j < 4; j++) EACH(k) c[k] += dense[i][j] * x[k];
}

CASE(product_skips_the_unstated_zeros, 0, 1) {
  for (long i = 0; i < 40; i++) EACH(k) c[k] += mostly_zeros[i] * x[k];
}

CASE(product_kept_for_a_weak_table, 0, 0) {
  for (long i = 0; i < 40; i++) EACH(k) c[k] += replaceable[i] * x[k];
}

CASE(product_kept_for_a_variable_table, 0, 0) {
  for (long i = 0; i < 40; i++) EACH(k) c[k] += variable[i] * x[k];
}

CASE(product_kept_without_finite_math, 0, 0) {
  for (long i = 0; i < 8; i++) EACH(k) a[k] += real[i] * b[k];
}

CASE(update_with_a_filled_zero_goes, 1, 0) {
  EACH(i) x[i] = 0;
  EACH(i) c[i] |= x[i];
}

CASE(copy_back_goes, 1, 0) {
  EACH(i) b[i] = a[i];
  EACH(i) a[i] = b[i];
}

CASE(copy_back_kept_after_rounding, 0, 0) {
  EACH(i) b[i] = (float)a[i];
  EACH(i) a[i] = b[i];
}

CASE(same_expression_goes, 1, 0) {
  EACH(i) a[i] = x[i] * 0.5 + i + n;
  EACH(i) b[i] += a[i];
  EACH(j) a[j] = x[j] * 0.5 + j + n;
}

CASE(expression_kept_for_another_counter, 0, 0) {
  EACH(i) a[i] = i;
  EACH(i) b[i] += a[i];
  for (long j = 1; j <= n; j++) a[j - 1] = j;
}

CASE(expression_kept_under_fast_math, 0, 0) {
#pragma clang fp reassociate(on)
  EACH(i) a[i] = x[i] * 0.3;
  EACH(i) b[i] += a[i];
  EACH(i) a[i] = x[i] * 0.3;
}

CASE(zero_kept_after_negative_zero, 0, 0) {
  EACH(i) a[i] = -0.0;
  EACH(i) b[i] += a[i];
  EACH(i) a[i] = 0.0;
}

CASE(constant_is_stored_in_the_first_step, 0, 1) {
  EACH(t) {
    EACH(i) a[i] = 0.5;
    EACH(i) b[i] += a[i];
  }
}

CASE(step_number_is_stored_each_time, 0, 0) {
  EACH(t) {
    EACH(i) a[i] = t;
    EACH(i) b[i] += a[i];
  }
}

CASE(one_of_two_stores_is_narrowed, 0, 1) {
  for (long i = 0; i < 2 * n; i++) a[i] = b[i] = x[i] * 3.0;
  EACH(i) a[i] = 7;
}

CASE(dead_sums_take_their_sources_along, 0, 2) {
  for (long i = 0; i < 2 * n; i++) {
    double sum = 0;
    EACH(j) sum += b[j] * i;
    a[i] = sum;
  }
  for (long i = 0; i < 2 * n; i++) b[n + i] = a[i] * 2;
  EACH(i) a[i] = 1;
  EACH(i) b[n + i] = 2;
}

CASE(escaping_sum_keeps_its_source, 0, 0) {
  double sum = 0;
  EACH(i) a[i] = b[i] * 3;
  EACH(i) sum += a[i];
  EACH(i) a[i] = 0;
  observe(&sum);
}

/* Only the PHI at the SCoP's own entry uses the new `factor`. */
CASE(scalar_kept_for_the_next_trip, 1, 0) {
  volatile int trips = 3;
  double factor = 1;
  do {
    b[n] = factor;
    factor = factor * b[0] + 1;
    EACH(i) c[i] = 0;
    EACH(i) c[i] = x[i];
  } while (--trips);
}

CASE(same_scalar_in_each_step, 0, 0) {
  EACH(t) {
    double step = b[0] * 2;
    EACH(i) a[i] += step;
  }
}

CASE(integer_factor_goes_with_its_product, 2, 0) {
  EACH(i) c[i] = x[i] + 1;
  EACH(i) a[i] = 100 * c[i];
  EACH(i) a[i] = 1;
  EACH(i) c[i] = 2;
}

CASE(divisor_kept_for_a_dead_quotient, 1, 0) {
  EACH(i) c[i] = x[i] + 1;
  EACH(i) a[i] = 100 / c[i];
  EACH(i) a[i] = 1;
  EACH(i) c[i] = 2;
}

CASE(index_kept_for_a_dead_load, 1, 0) {
  EACH(i) c[i] = x[i];
  EACH(i) a[i] = b[c[i]];
  EACH(i) a[i] = 1;
  EACH(i) c[i] = 2;
}

CASE(condition_kept_for_a_dead_branch, 1, 0) {
  EACH(i) c[i] = x[i];
  EACH(i) if (c[i] > 3) a[i] = b[i];
  EACH(i) a[i] = 1;
  EACH(i) c[i] = 2;
}

/* Polly calls the subscript affine, but its code takes `i` from a scalar. */
CASE(scalar_kept_for_an_affine_address, 1, 0) {
  int size = n;
  EACH(i) c[i] = 0;
  for (int i = size / 4; i < size; i++) a[i] = 3;
  EACH(i) c[i] = 1;
}

CASE(rows_of_fixed_length_do_not_overlap, 0, 0) {
  double(*out)[40] = (void *)a;
  EACH(i) EACH(j) out[i][j] = b[j];
}

CASE(fill_of_fixed_rows_keeps_its_border, 0, 1) {
  double(*out)[200] = (void *)a;
  for (long i = 0; i < 10; i++)
    for (long j = 0; j < 200; j++) out[i][j] = 0;
  for (long i = 0; i < 8; i++)
    for (long j = 0; j < 160; j++) out[i + 1][j + 30] = b[j % 60];
}

CASE(fill_kept_under_a_scatter, 0, 0) {
  EACH(i) a[i] = 0;
  EACH(i) a[x[i]] = 1;
}

CASE(fill_kept_for_a_memcpy, 0, 0) {
  EACH(i) c[i] = 5;
  EACH(i) memcpy(&a[3 * i], &c[i], 20);
  EACH(i) c[i] = 6;
}

CASE(refill_kept_after_a_memset, 1, 0) {
  EACH(i) c[i] = 5;
  EACH(i) a[i] = c[i];
  EACH(i) a[i] = c[i] + 1;
  EACH(i) memset(&c[i], 0, 12);
  EACH(i) c[i] = 5;
}

CASE(wide_store_kept_under_a_narrow_one, 0, 0) {
  EACH(i) c[i] = -1;
  EACH(i) ((char *)c)[4 * i] = 0;
}

CASE(volatile_fill_is_kept, 0, 0) {
  EACH(i) ((volatile int *)c)[i] = 1;
  EACH(i) c[i] = 2;
}

CASE(unread_half_of_a_local_goes, 0, 1) {
  double local[128];
  for (long i = 0; i < 2 * n; i++) local[i] = b[i] * 3;
  EACH(i) a[i] = local[i];
}

/* Here and in the next, only the initializer is cut. */
CASE(local_kept_when_read_later, 0, 1) {
  double local[128] = {0};
  for (long i = 0; i < 2 * n; i++) local[i] = b[i] * 3;
  EACH(i) a[i] = local[i];
  barrier(0);
  b[0] = local[n];
}

CASE(local_kept_when_it_escapes, 0, 1) {
  double local[128] = {0};
  for (long i = 0; i < 2 * n; i++) local[i] = b[i] * 3;
  EACH(i) a[i] = local[i];
  observe(&local[n]);
}

CASE(local_kept_for_the_next_trip, 0, 0) {
  double local[128] = {0};
  for (volatile int trip = 0; trip < 2; trip++) {
    EACH(i) a[i] += local[i];
    EACH(i) local[i] = b[i];
  }
}

CASE(unread_half_of_an_allocation_goes, 0, 1) {
  double *buffer = malloc(1024);
  for (long i = 0; i < 2 * n; i++) buffer[i] = b[i] * 3;
  EACH(i) a[i] = buffer[i];
  free(buffer);
}

CASE(each_of_three_scops_loses_a_fill, 3, 0) {
  double sum = 0;
  EACH(i) a[i] = 0;
  EACH(i) sum += a[i] = b[i];
  barrier(a);
  EACH(i) c[i] = 0;
  EACH(i) c[i] = x[i] + sum;
  barrier(c);
  EACH(i) b[i] = 0;
  EACH(i) b[i] = a[i] * sum;
}

/* Polly tests at run time that `from` and `to` are apart. With `n` above 5, they are not. */
CASE(overlapping_pointers_run_the_original, 1, 0) {
  double *volatile hidden = a + 5;
  double *to = hidden, *from = a;
  EACH(i) to[i] = 9;
  EACH(i) b[i] = from[i];
  EACH(i) to[i] = b[i];
}

#define ROWS for (long i = 0; i < 5; i++) for (long j = 0; j < 20; j++)

CASE(rows_kept_under_bytes, 0, 0) {
  int(*rows)[50] = (void *)c;
  ROWS rows[i][j] = -1;
  for (long i = 0; i < 250; i++) ((char *)c)[i] = 0;
}

CASE(rows_kept_under_narrower_rows, 0, 0) {
  union { double wide[8][50]; float narrow[8][50]; } *both = (void *)a;
  ROWS both->wide[i][j] = -1;
  for (long i = 0; i < 5; i++)
    for (long j = 0; j < 30; j++) both->narrow[i][j] = 0;
}

CASE(rows_kept_under_an_unaligned_store, 0, 0) {
  typedef int __attribute__((aligned(1), may_alias)) Unaligned;
  int(*rows)[50] = (void *)c;
  ROWS rows[i][j] = -1;
  for (long i = 0; i < 5; i++) *(Unaligned *)((char *)c + 200 * i + 2) = 0;
}

CASE(rows_kept_for_a_memcpy, 0, 0) {
  int(*rows)[50] = (void *)c;
  ROWS rows[i][j] = -1;
  for (long i = 0; i < 5; i++) memcpy(&a[3 * i], &c[200 + i], 12);
  ROWS rows[i][j] = 2;
}

CASE(store_kept_for_a_pointer_into_the_same_array, 0, 0) {
  double *from = a, *to = a + 1;
  if (x[1] > 2) from = a + 1, to = a;
  barrier(0);
  EACH(t) EACH(i) {
    to[i] = t;
    b[i] += from[i];
  }
}

/* Polly's run-time test compares `from[i]` with `to[i + 100]` only. */
CASE(store_kept_despite_an_alias_group, 0, 0) {
  double *from = a, *to = a + 1;
  if (x[1] < 2) from = a + 1, to = a;
  barrier(0);
  EACH(t) EACH(i) {
    to[i] = t;
    b[i] += from[i];
    to[i + 100] = 1;
  }
}

/* The second fill of `real` goes only where the run-time test finds it apart from `whole`. */
CASE(memory_that_changes_type_runs_the_original, 1, 0) {
  void *memory = malloc(256), *volatile hidden = memory;
  float *real = hidden;
  int *whole = hidden;
  EACH(i) real[i] = 1;
  EACH(i) a[i] = real[i];
  EACH(i) whole[i] = 2;
  EACH(i) b[i] = whole[i];
  EACH(i) real[i] = 1;
  barrier(memory);
  memcpy(c, memory, n * sizeof *real);
  free(memory);
}

/* Polly would compute `3 * i + n` only where the first store runs. */
CASE(store_kept_when_polly_breaks_the_code, 0, 0) {
  long *p = (void *)a, *q = (void *)b;
  for (long i = 0; i < 2 * n; i++) {
    p[i] = 3 * i + n;
    if (x[i] > 3) q[i] = 3 * i + n;
  }
  EACH(i) p[i] = 0;
}

int main(void) {
  enum { LENGTH = 2048 };
  static double a[LENGTH], b[LENGTH];
  static int c[LENGTH], x[LENGTH];
  static const long sizes[] = {0, 1, 2, 3, 5, 8, 17, 40};
  for (int kernel = 0; kernel < count; kernel++)
    for (int size = 0; size < 8; size++) {
      unsigned long hash = 0;
      /* A divisor or index that is no longer stored would trap. */
      for (volatile int i = 0; i < LENGTH; i++)
        a[i] = i / 7.0, b[i] = 1.0 / (i + 3), c[i] = i % 2 << 30, x[i] = i * 5 % 8;
      kernels[kernel].run(sizes[size], a, b, c, x);
      for (volatile int i = 0; i < LENGTH * 4; i++)
        hash = hash * 31 + ((unsigned short *)a)[i] * 3 + ((unsigned short *)b)[i] * 5 + ((unsigned char *)c)[i];
      printf("%s %ld %lx %a\n", kernels[kernel].name, sizes[size], hash, seen);
    }
}
