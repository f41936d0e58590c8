/* The interface of a shingle-profile policy: a shared library that watches the
 * MPI library's performance variables and sets its control variables while a
 * job runs. It needs no MPI header, so one build serves every MPI. */
#ifndef SHINGLE_POLICY_H
#define SHINGLE_POLICY_H

#ifdef __cplusplus
extern "C" {
#endif

/* Members are only ever added, at the end. */
enum { SHINGLE_POLICY_VERSION = 1 };

typedef struct shingle_policy_host {
  int version;
  int rank;
  const char *argument; /* The text of --policy-argument, or "". */
  void *state;          /* The policy's own; null at first. */

  /* Each of these gives 1 on success, and otherwise 0. */

  /* Reads a performance variable. An array gives its sum. */
  int (*read)(struct shingle_policy_host *, const char *name, double *value);
  /* Reads a control variable as text. */
  int (*get)(struct shingle_policy_host *, const char *name, char *text,
             int size);
  /* Sets a control variable and reads it back. Refuses one that other ranks
   * would have to set too. Every attempt appears in the profile. */
  int (*set)(struct shingle_policy_host *, const char *name, const char *text);
} shingle_policy_host;

/* The one function that a policy defines. Each rank calls it as MPI_Init ends,
 * and then as an MPI call ends, at most once an interval and never on two
 * threads at once. It must not call MPI. It returns null to go on, or the
 * reason why it gives up, which the profile shows. */
const char *shingle_policy_step(shingle_policy_host *host);

#ifdef __cplusplus
}
#endif

#endif
