//===- SyncCheck.h - What the checks of races have in common ----*- C++ -*-===//

#ifndef TL_ATOMIC_RULES_SYNCCHECK_H
#define TL_ATOMIC_RULES_SYNCCHECK_H

#include "rules/AtomicCheck.h"

namespace tl_atomic {

/// A rule words the hazards of some kinds. This class adds the witness.
class SyncCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

protected:
  struct Wording {
    /// Where the finding goes.
    const Party &Culprit;
    std::string Message;
    std::optional<Fix> Remedy = std::nullopt;
    std::optional<Note> Also = std::nullopt;
  };

  /// Nothing if \p Race is another check's.
  virtual std::optional<Wording> word(const Hazard &Race) = 0;

private:
  void checkDeclarations() override;
  void addWitness(Fault &F, const Hazard &Race) const;
};

/// Such as "add to 'loss'", "adds to 'loss'" or, for \p Known, "adds to it".
std::string mayDo(const Party &Each);
std::string does(const Party &Each, const Party &Known = {});

/// The thread of \p Each, told from that of \p Other even in another launch.
std::string who(const Party &Each, const Party &Other = {});

} // namespace tl_atomic

#endif // TL_ATOMIC_RULES_SYNCCHECK_H
