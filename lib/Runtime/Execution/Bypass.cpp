// Asks the site's memo, unless something needs every execution.
#include "Runtime/Execution/Bypass.h"

#include "Runtime/Execution/Auditor.h"
#include "Runtime/Policy/SiteMemo.h"
#include "Runtime/Stream/StreamSet.h"

namespace shingle::runtime {

static bool isBypassed(SiteMemo &Memo) {
  return Memo.bypassed() && !Auditor::enabled();
}

bool bypassesDescription(const Site &Where) {
  // A producer with no execution expects no call, and so has nothing to feed.
  if (Where.Role == SiteRole::Producer)
    return true;
  SiteMemo &Memo = SiteMemo::of(Where);
  if (!isBypassed(Memo))
    return false;
  // This is asked once in each execution.
  Memo.Race.countIfBypassed();
  return true;
}

bool bypassesWait() {
  return !Auditor::enabled() && StreamSet::ofThisThread().empty();
}

bool bypassesExpected(const Site &Where, const Call &Expected) {
  SiteMemo &Memo = SiteMemo::of(Where);
  Memo.SkipsExpected =
      Memo.SkipsExpected || (isBypassed(Memo) && Memo.hasSeen(Expected));
  return Memo.SkipsExpected;
}

bool bypassesCall(const Site &Where, const Call &C) {
  SiteMemo &Memo = SiteMemo::of(Where);
  Memo.SkipsExpected = false;
  // The other end of a matched call always expects a control message.
  return Where.Role != SiteRole::Aggregator &&
         Where.protocolOf(C.Op) != Protocol::Matched && !Auditor::enabled() &&
         StreamSet::ofThisThread().empty() && Memo.countIfBypassed(C);
}

} // namespace shingle::runtime
