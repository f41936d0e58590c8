// Makes the cheapest MPI calls there are, on one rank, so that what a profiler
// adds to each stands out. Prints nanoseconds per call, and then its memory
// after it has used 100 call sites.
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { Rounds = 20000, Batches = 9 };
static double In, Out;
static MPI_Comm Comm;

static int sendAndReceive(void) {
  MPI_Request Request;
  MPI_Isend(&Out, 1, MPI_DOUBLE, 0, 0, Comm, &Request);
  MPI_Recv(&In, 1, MPI_DOUBLE, 0, 0, Comm, MPI_STATUS_IGNORE);
  MPI_Wait(&Request, MPI_STATUS_IGNORE);
  return 3;
}

static int reduce(void) {
  MPI_Allreduce(&Out, &In, 1, MPI_DOUBLE, MPI_SUM, Comm);
  return 1;
}

static int probe(void) {
  int Found;
  MPI_Iprobe(0, 0, Comm, &Found, MPI_STATUS_IGNORE);
  return 1;
}

static void measure(const char *Name, int (*Round)(void)) {
  double Best = 1;
  for (int Batch = 0; Batch < Batches; ++Batch) {
    const double Start = MPI_Wtime();
    int Calls = 0;
    for (int I = 0; I < Rounds; ++I)
      Calls += Round();
    const double Each = (MPI_Wtime() - Start) / Calls;
    Best = Each < Best ? Each : Best;
  }
  printf("%s %.1f ns\n", Name, Best * 1e9);
}

static void printMemory(void) {
  FILE *Status = fopen("/proc/self/status", "r");
  for (char Line[256]; fgets(Line, sizeof Line, Status);)
    if (strncmp(Line, "RssAnon:", 8) == 0 || strncmp(Line, "RssFile:", 8) == 0)
      fputs(Line, stdout);
  fclose(Status);
}

#define FIVE(Call) Call, Call, Call, Call, Call

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_dup(MPI_COMM_SELF, &Comm);
  measure("Isend+Recv+Wait", sendAndReceive);
  measure("Allreduce", reduce);
  measure("Iprobe", probe);

  // With the five above, 100 sites, each with its sample full.
#define CALL MPI_Bcast(&In, 1, MPI_DOUBLE, 0, Comm)
  for (int I = 0; I < 1000; ++I) {
    FIVE(FIVE(CALL)), FIVE(FIVE(CALL)), FIVE(FIVE(CALL));
    FIVE(CALL), FIVE(CALL), FIVE(CALL), FIVE(CALL);
  }
  usleep(1200000); // The profiler saves its figures meanwhile.
  printMemory();
  return MPI_Finalize();
}
