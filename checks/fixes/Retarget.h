//===- Retarget.h - Sends a call to the runtime -----------------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_RETARGET_H
#define TL_ATOMIC_FIXES_RETARGET_H

#include "analysis/UnitFacts.h"
#include "fixes/Fix.h"

namespace tl_atomic {

enum class Casts : uint8_t {
  Keep,
  /// The same, but let an integer destination round a floating value.
  Round,
  /// Undo the casts that made the arguments fit the old callee.
  Remove,
};

/// The fixes made so far, by where their callee is spelled. Every use of a
/// macro has the same one, and making it looks at them all.
using RetargetMemo =
    std::map<std::pair<clang::SourceLocation, Casts>, std::optional<Fix>>;

struct RetargetOptions {
  /// Functions of the project to call where they will do.
  std::vector<llvm::StringRef> Preferred;
  bool NoRuntime = false;
};

class Retargeter {
public:
  Retargeter(UnitFacts &Facts, const RetargetOptions &Options,
             RetargetMemo &Memo)
      : Facts(Facts), Words(Facts.words()), Options(Options), Memo(Memo) {}

  /// Nothing unless the same edits are right for every instantiation and macro
  /// expansion of \p Site.
  std::optional<Fix> retarget(const CallSite &Site, Casts What = Casts::Keep);

  /// Keeps the casts if \p Call is given its object and its value in their own
  /// types, and removes them if not.
  std::optional<Fix> retargetAsTyped(const AtomicCall &Call);

  /// Only if that turns a vector back into lanes of the scalars under it.
  std::optional<Fix> retargetAsLanes(const CallSite &Site);

private:
  std::optional<Fix> retargetAll(const CallSite &Site, Casts What);
  std::optional<Fix> callPreferred(llvm::ArrayRef<const CallSite *> All,
                                   bool IsResultUsed);
  std::optional<Fix> callCompatible(llvm::ArrayRef<const CallSite *> All);

  UnitFacts &Facts;
  const Vocabulary &Words;
  const RetargetOptions &Options;
  RetargetMemo &Memo;
};

/// Such as "tl_atomic::store_add<4>".
std::string runtimeName(Operation Op, bool IsResultUsed, unsigned Lanes = 1);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_RETARGET_H
