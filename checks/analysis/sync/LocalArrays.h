//===- LocalArrays.h - What a thread's own arrays hold ----------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_LOCALARRAYS_H
#define TL_ATOMIC_ANALYSIS_SYNC_LOCALARRAYS_H

#include "analysis/sync/Quantity.h"

namespace tl_atomic {

/// Each state of an array is named by a quantity, and defined by earlier ones.
class LocalArrays {
public:
  void defineEmpty(const Quantity &Name);
  void defineInsert(const Quantity &Name, const Quantity &Before,
                    const Quantity &Offset, int64_t Size,
                    const Quantity &Content);
  /// Does nothing unless an arm is an array.
  void defineChoice(const Quantity &Name, const Quantity &Test,
                    const Quantity &Then, const Quantity &Else);

  std::optional<Quantity> extract(const Quantity &Name, const Quantity &Offset,
                                  int64_t Size, Conditions &Logic) const;

private:
  struct Definition {
    enum Kind : uint8_t { Empty, Insert, Choice } What = Empty;
    /// For a choice, these are the test and its arms.
    Quantity Key;
    Symbol Before = 0, Otherwise = 0;
    int64_t Size = 0;
    Quantity Content;
  };
  class Search;

  llvm::DenseMap<Symbol, Definition> Definitions;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_LOCALARRAYS_H
