// What law_by_pointer.c and its laws share.
struct model {
  double *place, *pull;
  int *own, cells, rebuild_every, measure_every, measures;
  void (*law)(struct model *);
};

void short_ranged(struct model *m), long_ranged(struct model *m);
