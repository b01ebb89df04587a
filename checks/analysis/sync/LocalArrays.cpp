//===- LocalArrays.cpp - What a thread's own arrays hold ------------------===//

#include "analysis/sync/LocalArrays.h"

namespace tl_atomic {

static Symbol keyOf(const Quantity &Name) { return symbol(Name.hash()); }

void LocalArrays::defineEmpty(const Quantity &Name) {
  Definitions[keyOf(Name)] = {};
}

void LocalArrays::defineInsert(const Quantity &Name, const Quantity &Before,
                               const Quantity &Offset, int64_t Size,
                               const Quantity &Content) {
  Definitions[keyOf(Name)] = {
      Definition::Insert, Offset, keyOf(Before), 0, Size, Content};
}

void LocalArrays::defineChoice(const Quantity &Name, const Quantity &Test,
                               const Quantity &Then, const Quantity &Else) {
  if (!Definitions.empty() && !(Then == Else) &&
      Definitions.contains(keyOf(Then)) && Definitions.contains(keyOf(Else)))
    Definitions[keyOf(Name)] = {Definition::Choice, Test, keyOf(Then),
                                keyOf(Else),        0,    {}};
}

/// Goes back through the stores to the last one at an offset.
class LocalArrays::Search {
public:
  Search(const LocalArrays &All, const Quantity &Offset, int64_t Size,
         Conditions &Logic)
      : Definitions(All.Definitions), Offset(Offset), Size(Size), Logic(Logic) {
  }

  /// Nothing if no path has stored there, or if the search fails.
  std::optional<Quantity> find(Symbol Name) {
    if (const auto Seen = Known.find(Name); Seen != Known.end())
      return Seen->second;
    const std::optional<Quantity> Content = compute(Name);
    return Known[Name] = Content;
  }

  bool HasFailed = false;

private:
  static constexpr unsigned MaxSteps = 64;

  std::optional<Quantity> compute(Symbol Name) {
    const auto Found = Definitions.find(Name);
    HasFailed |= Found == Definitions.end() || ++Steps > MaxSteps;
    if (HasFailed || Found->second.What == Definition::Empty)
      return std::nullopt;
    const Definition &Last = Found->second;
    if (Last.What == Definition::Choice) {
      const std::optional<Quantity> Then = find(Last.Before),
                                    Else = find(Last.Otherwise);
      if (Then && Else)
        return chooseQuantity(Last.Key, *Then, *Else, Logic);
      return Then ? Then : Else;
    }
    const Quantity Distance = offsetBy(Offset, Last.Key, -1);
    if (Distance.isExact() && Distance.Offset == 0 && Last.Size == Size)
      return Last.Content;
    // An argument picks the element, as it does one of two buffers.
    if (!Distance.isExact() && !Distance.Origins && Last.Size == Size) {
      const std::optional<Quantity> Rest = find(Last.Before);
      return Rest ? chooseQuantity(calculateQuantity(clang::BO_EQ, Offset,
                                                     Last.Key, {Scalar::S64},
                                                     Logic),
                                   Last.Content, *Rest, Logic)
                  : Last.Content;
    }
    // A lane of a vector that was stored whole.
    if (Distance.isExact() && Distance.Offset >= 0 &&
        Distance.Offset + Size <= Last.Size && Last.Content.hasData())
      return Quantity::derived(Size, {Last.Content, Distance});
    HasFailed |= !Distance.isExact() ||
                 (Distance.Offset > -Size && Distance.Offset < Last.Size);
    return find(Last.Before);
  }

  const llvm::DenseMap<Symbol, Definition> &Definitions;
  const Quantity &Offset;
  int64_t Size;
  Conditions &Logic;
  llvm::SmallDenseMap<Symbol, std::optional<Quantity>> Known;
  unsigned Steps = 0;
};

std::optional<Quantity> LocalArrays::extract(const Quantity &Name,
                                             const Quantity &Offset,
                                             int64_t Size,
                                             Conditions &Logic) const {
  Search Back(*this, Offset, Size, Logic);
  std::optional<Quantity> Content = Back.find(keyOf(Name));
  if (!Content || Back.HasFailed)
    return std::nullopt;
  Content->Origins |= Offset.Origins;
  return Content;
}

} // namespace tl_atomic
