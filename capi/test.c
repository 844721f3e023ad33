/* Tests the C interface. Its argument is jscop/dead_keeps_border.jscop, whose result it prints. */
#include <assert.h>
#include <pthread.h>
#include <scoptrim.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 4, SMALL_STACK = 1 << 17 };
static char input[1 << 16];

static void *simplify_input(void *unused) {
  (void)unused;
  return scoptrim_simplify(input, SCOPTRIM_EXACT | SCOPTRIM_VERIFY);
}

static void expect_refusal(const char *text, unsigned flags, const char *cause) {
  scoptrim_result *result = scoptrim_simplify(text, flags);
  assert(scoptrim_result_status(result) == SCOPTRIM_BAD_INPUT);
  assert(strstr(scoptrim_result_error(result), cause));
  assert(!scoptrim_result_jscop(result) && !scoptrim_result_report(result));
  scoptrim_result_free(result);
}

static void expect_same_from_threads(const char *expected) {
  pthread_t threads[THREADS];
  pthread_attr_t attributes;
  assert(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, SMALL_STACK));
  for (int i = 0; i < THREADS; i++)
    assert(!pthread_create(&threads[i], &attributes, simplify_input, NULL));
  for (int i = 0; i < THREADS; i++) {
    void *result;
    assert(!pthread_join(threads[i], &result));
    assert(!strcmp(scoptrim_result_jscop(result), expected));
    scoptrim_result_free(result);
  }
}

int main(int count, char **arguments) {
  assert(count == 2);
  FILE *file = fopen(arguments[1], "r");
  assert(file && fread(input, 1, sizeof input - 1, file) > 0 && !fclose(file));

  expect_refusal(NULL, 0, "null pointer");
  expect_refusal("{\n  \"context\": }", 0, "input.jscop:2:14: invalid JSON");
  expect_refusal("int x;", 0, "invalid JSON");
  expect_refusal(input, 1u << 20, "unknown bit");
  scoptrim_result_free(NULL);

  scoptrim_result *result = simplify_input(NULL), *for_polly = scoptrim_simplify(input, SCOPTRIM_FOR_POLLY);
  assert(scoptrim_result_status(result) == SCOPTRIM_OK && !scoptrim_result_error(result));
  assert(strstr(scoptrim_result_report(result), "\"verdict\": \"proved\""));
  assert(strstr(scoptrim_result_report(for_polly), "\"verdicts\": []"));
  assert(strcmp(scoptrim_result_jscop(for_polly), scoptrim_result_jscop(result)));
  expect_same_from_threads(scoptrim_result_jscop(result));
  printf("scoptrim %s\n%s", scoptrim_version(), scoptrim_result_jscop(result));
  scoptrim_result_free(result);
  scoptrim_result_free(for_polly);
}
