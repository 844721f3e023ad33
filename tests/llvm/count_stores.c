/* Counts the stores of a module that LLVM's sancov pass has instrumented, and prints their number
 * to standard error at exit. */
#include <stdio.h>

static unsigned long stores;

#define COUNT(bytes) \
  void __sanitizer_cov_store##bytes(void *address) { stores += address != NULL; }
COUNT(1) COUNT(2) COUNT(4) COUNT(8) COUNT(16)

__attribute__((destructor)) static void report(void) { fprintf(stderr, "%lu\n", stores); }
