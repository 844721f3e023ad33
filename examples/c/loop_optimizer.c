/* A small loop optimizer with an isl of its own. It builds a SCoP, has scoptrim simplify it, schedules what is
 * left, and prints the loops.
 *
 *   cc loop_optimizer.c $(pkg-config --cflags --libs scoptrim isl jansson) -o loop_optimizer
 */
#include <isl/ast_build.h>
#include <isl/ctx.h>
#include <isl/flow.h>
#include <isl/options.h>
#include <isl/schedule.h>
#include <isl/set.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <jansson.h>
#include <scoptrim.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CONTEXT "[n] -> { : n >= 4 }"

struct scop {
  isl_union_set *domain;
  isl_union_map *schedule, *reads, *writes;
};

static json_t *new_access(const char *kind, const char *relation) {
  return json_pack("{ss ss}", "kind", kind, "relation", relation);
}

/* `read` may be NULL. */
static json_t *new_statement(const char *name, const char *domain, const char *schedule, const char *read,
                             const char *write) {
  json_t *accesses = json_array();
  if (read)
    json_array_append_new(accesses, new_access("read", read));
  json_array_append_new(accesses, new_access("write", write));
  return json_pack("{ss ss ss so}", "name", name, "domain", domain, "schedule", schedule, "accesses", accesses);
}

/* Clears an image, blurs all of the input, and copies the interior of that. Only `Out` matters at the end. */
static char *padded_blur(void) {
  json_t *statements = json_pack(
      "[ooo]",
      new_statement("Clear", "[n] -> { Clear[i, j] : 0 <= i, j < n }", "{ Clear[i, j] -> [0, i, j] }", NULL,
                    "{ Clear[i, j] -> Out[i, j] }"),
      new_statement("Blur", "[n] -> { Blur[i, j] : 0 <= i, j < n }", "{ Blur[i, j] -> [1, i, j] }",
                    "{ Blur[i, j] -> In[i, k] : j - 1 <= k <= j + 1 }", "{ Blur[i, j] -> Tmp[i, j] }"),
      new_statement("Copy", "[n] -> { Copy[i, j] : 0 < i, j < n - 1 }", "{ Copy[i, j] -> [2, i, j] }",
                    "{ Copy[i, j] -> Tmp[i, j] }", "{ Copy[i, j] -> Out[i, j] }"));
  json_t *file = json_pack("{ss ss s{si s[s]} so}", "name", "padded_blur", "context", CONTEXT, "scoptrim", "version", 1,
                           "live_out", "Out", "statements", statements);
  char *text = json_dumps(file, 0);
  json_decref(file);
  return text;
}

static const char *text_at(json_t *object, const char *key) { return json_string_value(json_object_get(object, key)); }

static void add_relation(isl_union_map **all, const char *text) {
  *all = isl_union_map_union(*all, isl_union_map_read_from_str(isl_union_map_get_ctx(*all), text));
}

static struct scop read_scop(isl_ctx *isl, const char *text) {
  struct scop scop = {isl_union_set_empty_ctx(isl), isl_union_map_empty_ctx(isl), isl_union_map_empty_ctx(isl),
                      isl_union_map_empty_ctx(isl)};
  json_t *file = json_loads(text, 0, NULL), *statement, *access;
  size_t i, j;
  json_array_foreach(json_object_get(file, "statements"), i, statement) {
    scop.domain = isl_union_set_union(scop.domain, isl_union_set_read_from_str(isl, text_at(statement, "domain")));
    add_relation(&scop.schedule, text_at(statement, "schedule"));
    json_array_foreach(json_object_get(statement, "accesses"), j, access) {
      add_relation(strcmp(text_at(access, "kind"), "read") ? &scop.writes : &scop.reads, text_at(access, "relation"));
    }
  }
  json_decref(file);
  scop.schedule = isl_union_map_intersect_domain(scop.schedule, isl_union_set_copy(scop.domain));
  return scop;
}

/* From each instance of `first` to the later ones of `second` that touch the same element. */
static isl_union_map *conflicts(const struct scop *scop, isl_union_map *first, isl_union_map *second) {
  isl_union_access_info *info = isl_union_access_info_from_sink(isl_union_map_copy(second));
  info = isl_union_access_info_set_may_source(info, isl_union_map_copy(first));
  info = isl_union_access_info_set_schedule_map(info, isl_union_map_copy(scop->schedule));
  isl_union_flow *flow = isl_union_access_info_compute_flow(info);
  isl_union_map *pairs = isl_union_flow_get_may_dependence(flow);
  isl_union_flow_free(flow);
  return pairs;
}

static isl_schedule *reschedule(const struct scop *scop) {
  isl_union_map *dependences = conflicts(scop, scop->writes, scop->reads);
  dependences = isl_union_map_union(dependences, conflicts(scop, scop->reads, scop->writes));
  dependences = isl_union_map_union(dependences, conflicts(scop, scop->writes, scop->writes));
  isl_schedule_constraints *constraints = isl_schedule_constraints_on_domain(isl_union_set_copy(scop->domain));
  constraints = isl_schedule_constraints_set_proximity(constraints, isl_union_map_copy(dependences));
  constraints = isl_schedule_constraints_set_validity(constraints, dependences);
  return isl_schedule_constraints_compute_schedule(constraints);
}

static void print_loops(isl_ctx *isl, const char *title, const char *jscop) {
  struct scop scop = read_scop(isl, jscop);
  isl_ast_build *build = isl_ast_build_from_context(isl_set_read_from_str(isl, CONTEXT));
  isl_ast_node *loops = isl_ast_build_node_from_schedule(build, reschedule(&scop));
  char *text = isl_ast_node_to_C_str(loops);
  printf("// %s\n%s", title, text);
  free(text);
  isl_ast_node_free(loops);
  isl_ast_build_free(build);
  isl_union_set_free(scop.domain);
  isl_union_map_free(scop.schedule);
  isl_union_map_free(scop.reads);
  isl_union_map_free(scop.writes);
}

int main(void) {
  isl_ctx *isl = isl_ctx_alloc();
  isl_options_set_on_error(isl, ISL_ON_ERROR_ABORT);
  char *input = padded_blur();
  scoptrim_result *result = scoptrim_simplify(input, SCOPTRIM_EXACT | SCOPTRIM_VERIFY);
  int status = scoptrim_result_status(result);
  if (scoptrim_result_jscop(result)) {
    print_loops(isl, "as given", input);
    print_loops(isl, status == SCOPTRIM_OK ? "simplified, and proved" : "simplified", scoptrim_result_jscop(result));
  } else {
    fprintf(stderr, "%s\n", scoptrim_result_error(result));
  }
  scoptrim_result_free(result);
  free(input);
  isl_ctx_free(isl);
  return status;
}
