// Old C that GCC only warns of, the C library's less common calls, and floating-point bounds.
// RUN: %verify -- -O2 -D_FORTIFY_SOURCE=2
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>

extern double *a, *b;
extern n;
extern MPI_Comm comm;

old_style(count, table)
long *table;
{
  register i;
  char *bytes = table;
#pragma shingle overlap // expected-remark {{is overlapped}}
  for (i = 0; i < count; i++)
    set(a, i, sqrt(i) + rand() + bytes[i]);
  MPI_Allgather(a, count, MPI_DOUBLE, b, count, MPI_DOUBLE, comm);
  return;
}

set(double *cells, int i, double value) { cells[i] = value; }

static void log_list(const char *format, va_list rest) { vfprintf(stderr, format, rest); }

static void log_line(const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  log_list(format, rest);
  va_end(rest);
}

void prints(const char *label) {
#pragma shingle overlap // expected-remark {{is overlapped}}
  for (int i = 0; i < n; i++) {
    char text[20];
    a[i] = snprintf(text, sizeof text, "%d", i) + sprintf(text, "%d", i);
    fprintf(stderr, "%s\n", text);
    log_line("%s: %s\n", label, text);
  }
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void list_from_the_caller(const char *format, va_list rest) {
  // expected-warning@+1 {{[shingle-unknown-write]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = vprintf(format, rest); // expected-note {{}}
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void fused_bound(double scale) {
  // expected-warning@+1 {{the trip count is not known before the loop [shingle-loop-form]}}
#pragma shingle overlap
  for (int i = 0; i < (int)(n * scale + 0.5); i++) // expected-note {{}}
    a[i] = i;
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void moving_bound(double length) {
  // expected-warning@+1 {{the trip count is not known before the loop [shingle-loop-form]}}
#pragma shingle overlap
  for (int i = 0; i < (int)length; i++) // expected-note {{}}
    a[i] = length -= 0.5;
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

#include <stdlib.h>

void scratch(void) {
#pragma shingle overlap // expected-remark {{is overlapped}}
  MPI_Bcast(a, n, MPI_DOUBLE, 0, comm);
  double *line;
  if (posix_memalign((void **)&line, strtol(getenv("ALIGN"), NULL, 10), 64))
    abort();
  for (int i = 0; i < n; i++)
    b[i] = line[i % 8] = a[i];
}

// The pointer is unknown at the call, so the loop is described as it begins.
void scratch_or_message(void) {
  // expected-remark@+1 {{[shingle-applied]}}
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_DOUBLE, 0, comm);
  double *line = a;
  posix_memalign((void **)&line, 3, 64);
  for (int i = 0; i < n; i++)
    b[i] = line[i % 8] = a[i];
}

#include <ctype.h>

static int ascending(const void *x, const void *y) { return *(int *)x - *(int *)y; }

void more_of_the_library(char *text, char *lower, int *rows, FILE *file, int from, int to) {
#pragma shingle overlap // expected-remark {{is overlapped}}
  MPI_Bcast(text, n, MPI_CHAR, 0, comm);
  for (int i = 0; i < abs(to - from); i++)
    lower[i] = isalpha(text[i]) ? tolower(text[i]) : ' ';

  char name[MPI_MAX_PROCESSOR_NAME], line[80];
  unsigned short seed[3] = {1, 2, 3};
  int length;
#pragma shingle overlap // expected-remark {{is overlapped}}
  for (int i = 0; i < pow(2, to); i++) {
    fgets(line, sizeof line, file);
    rows[8 * i] = atoi(line) + nrand48(seed);
    qsort(rows + 8 * i, 8, sizeof *rows, ascending);
  }
  MPI_Get_processor_name(name, &length);
  MPI_Bcast(rows, 8 << to, MPI_INT, 0, comm);
}

void call_in_one_arm(int rank) {
  // expected-warning@+1 {{[shingle-late-argument]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  switch (rank) {
  case 0:
    MPI_Bcast(a, n, MPI_DOUBLE, 0, comm); // expected-note {{}}
  }
}
