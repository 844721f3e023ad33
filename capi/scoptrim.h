/* scoptrim for C and C++: removes the useless writes of a SCoP that is given as JSCoP text.
 *
 * Any number of threads may call these functions at once. The library has an isl of its own inside, and exports
 * only the names below, so its host may link any other. */
#ifndef SCOPTRIM_H
#define SCOPTRIM_H

#ifdef __cplusplus
extern "C" {
#endif

/* Flags of scoptrim_simplify. Each is an option of `scoptrim simplify`. */
#define SCOPTRIM_EXACT 1u       /* --exact */
#define SCOPTRIM_FINITE_MATH 2u /* --finite-math */
#define SCOPTRIM_VERIFY 4u      /* --verify */
#define SCOPTRIM_FOR_POLLY 8u   /* --emit polly */

/* Statuses of a result. The first four are the exit statuses of the command. */
#define SCOPTRIM_OK 0             /* With SCOPTRIM_VERIFY: proved. */
#define SCOPTRIM_DIFFERS 1        /* The checker found a difference. There is a report, but no JSCoP. */
#define SCOPTRIM_BAD_INPUT 2      /* The error gives the line, the column and the cause. */
#define SCOPTRIM_NOT_PROVED 3     /* The checker found no difference, but has no proof. There is a JSCoP. */
#define SCOPTRIM_INTERNAL_ERROR 4 /* A fault in scoptrim. Other calls are not harmed. */

typedef struct scoptrim_result scoptrim_result;

/* Simplifies `jscop`, which is UTF-8 and ends in a NUL. It never returns NULL. */
scoptrim_result *scoptrim_simplify(const char *jscop, unsigned flags);

int scoptrim_result_status(const scoptrim_result *result);

/* These texts last as long as `result`. Each is NULL if the result has none. */
const char *scoptrim_result_jscop(const scoptrim_result *result);
const char *scoptrim_result_report(const scoptrim_result *result); /* As with --report json. */
const char *scoptrim_result_error(const scoptrim_result *result);

/* It does nothing for NULL. */
void scoptrim_result_free(scoptrim_result *result);

/* Such as "0.1.0". */
const char *scoptrim_version(void);

#ifdef __cplusplus
}
#endif

#endif
