//===- Inventory.cpp - The list of atomics, fences and barriers -----------===//

#include "report/Inventory.h"
#include "support/Json.h"

namespace json = llvm::json;

namespace tl_atomic::command {

std::vector<ListedSite> mergeInventory(ArrayRef<Analysis> Results) {
  const auto IsBefore = [](const ListedSite &A, const ListedSite &B) {
    return std::pair(A.At, A.Facts.tied()) < std::pair(B.At, B.Facts.tied());
  };
  std::map<ListedSite, Strings, decltype(IsBefore)> Passes(IsBefore);
  std::set<Place> Listed;
  for (const Analysis &Result : Results) {
    for (const ListedSite &Each : Result.Inventory) {
      Listed.insert(Each.At);
      if (Strings &Own = Passes[Each];
          !llvm::is_contained(Own, Each.Passes.front()))
        Own.push_back(Each.Passes.front());
    }
  }
  // The others are not judged, or lie on a path that no thread takes.
  SiteFacts Bare;
  Bare.Kind = "atomic";
  for (const Analysis &Result : Results)
    for (const Site &Each : Result.Sites)
      if (!Listed.count(Each.At))
        Passes.try_emplace({Each.At, Bare, {}});
  std::vector<ListedSite> All;
  All.reserve(Passes.size());
  for (auto &[Each, Own] : Passes)
    All.push_back({Each.At, Each.Facts, std::move(Own)});
  return All;
}

/// Why the site at \p At was not judged; empty if it was.
static StringRef reasonAt(const Place &At, const Report &Run) {
  const auto Found = llvm::partition_point(
      Run.Unjudged, [&](const Site &Each) { return Each.At < At; });
  return Found == Run.Unjudged.end() || At < Found->At ? "" : reasonOf(*Found);
}

static std::array<std::pair<StringRef, StringRef>, 6>
named(const SiteFacts &Facts) {
  return {{{"operation", Facts.Operation},
           {"type", Facts.Type},
           {"order", Facts.Ordering},
           {"scope", Facts.Visibility},
           {"space", Facts.Space},
           {"implementation", Facts.Implementation}}};
}

void printInventory(raw_ostream &Out, ArrayRef<ListedSite> Sites,
                    const Report &Run) {
  for (const ListedSite &Each : Sites) {
    const Position At = Run.position(Each.At.File, Each.At.Offset);
    Out << printable(Run.Names.shown(Each.At.File)) << ':' << At.Line << ':'
        << At.Column << ": " << Each.Facts.Kind;
    for (const auto &[Name, Fact] : named(Each.Facts))
      if (!Fact.empty())
        Out << ' ' << Name << '=' << Fact;
    if (const StringRef Reason = reasonAt(Each.At, Run); !Reason.empty())
      Out << " not-judged=" << Reason;
    if (!Each.Passes.empty())
      Out << " [" << llvm::join(Each.Passes, ",") << ']';
    Out << '\n';
  }
}

json::Array inventoryToJson(ArrayRef<ListedSite> Sites, const Report &Run) {
  const auto OrNull = [](StringRef Text) {
    return Text.empty() ? json::Value(nullptr) : json::Value(Text.str());
  };
  json::Array All;
  for (const ListedSite &Each : Sites) {
    const Position At = Run.position(Each.At.File, Each.At.Offset);
    const StringRef Reason = reasonAt(Each.At, Run);
    json::Object Object{{"file", asUtf8(Run.Names.shown(Each.At.File))},
                        {"line", At.Line},
                        {"column", At.Column},
                        {"kind", Each.Facts.Kind},
                        {"judged", Reason.empty()},
                        {"reason", OrNull(Reason)},
                        {"targets", Each.Passes}};
    for (const auto &[Name, Fact] : named(Each.Facts))
      Object[Name] = OrNull(Fact);
    All.push_back(std::move(Object));
  }
  return All;
}

} // namespace tl_atomic::command
