/// \file
/// Helps to expand the rows of MpiOps.def into declarations, which templates
/// cannot make.
#ifndef SHINGLE_SHARED_MPIOPSMACROS_H
#define SHINGLE_SHARED_MPIOPSMACROS_H

/// The code after \p Family, if that family's operations are collective, or
/// block, or start a request, or do any of these. Otherwise nothing.
#define SHINGLE_OPS_IF_COLLECTIVE(Family, ...)                                 \
  SHINGLE_OPS_##Family(SHINGLE_OPS_KEEP, SHINGLE_OPS_DROP, SHINGLE_OPS_DROP,   \
                       SHINGLE_OPS_DROP)(__VA_ARGS__)
#define SHINGLE_OPS_IF_BLOCKING(Family, ...)                                   \
  SHINGLE_OPS_##Family(SHINGLE_OPS_KEEP, SHINGLE_OPS_KEEP, SHINGLE_OPS_DROP,   \
                       SHINGLE_OPS_DROP)(__VA_ARGS__)
#define SHINGLE_OPS_IF_START(Family, ...)                                      \
  SHINGLE_OPS_##Family(SHINGLE_OPS_DROP, SHINGLE_OPS_DROP, SHINGLE_OPS_KEEP,   \
                       SHINGLE_OPS_DROP)(__VA_ARGS__)
#define SHINGLE_OPS_IF_DATA(Family, ...)                                       \
  SHINGLE_OPS_##Family(SHINGLE_OPS_KEEP, SHINGLE_OPS_KEEP, SHINGLE_OPS_KEEP,   \
                       SHINGLE_OPS_DROP)(__VA_ARGS__)

#define SHINGLE_OPS_KEEP(...) __VA_ARGS__
#define SHINGLE_OPS_DROP(...)
#define SHINGLE_OPS_Collective(Collective, Direct, Start, Wait) Collective
#define SHINGLE_OPS_Send(Collective, Direct, Start, Wait) Direct
#define SHINGLE_OPS_Receive(Collective, Direct, Start, Wait) Direct
#define SHINGLE_OPS_Exchange(Collective, Direct, Start, Wait) Direct
#define SHINGLE_OPS_Start(Collective, Direct, Start, Wait) Start
#define SHINGLE_OPS_Wait(Collective, Direct, Start, Wait) Wait

/// `SHINGLE_OPS_EACH(F, A, B, C)` is `F(A), F(B), F(C)`, for up to 16 roles.
#define SHINGLE_OPS_EACH(Macro, ...)                                           \
  SHINGLE_OPS_RESCAN(SHINGLE_OPS_RESCAN(SHINGLE_OPS_RESCAN(                    \
      SHINGLE_OPS_RESCAN(SHINGLE_OPS_STEP(Macro, __VA_ARGS__)))))

// A macro may not expand itself, so each step leaves the next to a later scan.
#define SHINGLE_OPS_STEP(Macro, First, ...)                                    \
  Macro(First)                                                                 \
      __VA_OPT__(, SHINGLE_OPS_NEXT SHINGLE_OPS_PARENS(Macro, __VA_ARGS__))
#define SHINGLE_OPS_NEXT() SHINGLE_OPS_STEP
#define SHINGLE_OPS_PARENS ()
#define SHINGLE_OPS_RESCAN(...)                                                \
  SHINGLE_OPS_KEEP(SHINGLE_OPS_KEEP(SHINGLE_OPS_KEEP(__VA_ARGS__)))

#endif
