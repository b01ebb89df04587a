//===- Polyfill.cpp - tl-atomic-polyfill ----------------------------------===//

#include "fixes/Overloads.h"
#include "rules/AtomicCheck.h"
#include "rules/Rules.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class PolyfillCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
  std::optional<Fix> mend(const AtomicCall &Call) override;
  void checkDeclarations() override;
};

} // namespace

std::optional<Fault> PolyfillCheck::judge(const AtomicCall &Call) {
  if (!Call.failsBy(Failure::Hiding))
    return std::nullopt;
  const CallSite &Hidden = *Call.Failed->Call;
  Fault F{formatv("a home-made {0} hides the built-in that takes {1}; add "
                  "'using ::{0};' beside it",
                  Hidden.Name, quote(Call.Object))};
  for (const NamedDecl *Overload : Hidden.Candidates)
    F.Notes.push_back(
        {Overload->getLocation(), "name lookup stops at this overload"});
  return F;
}

std::optional<Fix> PolyfillCheck::mend(const AtomicCall &Call) {
  if (std::optional<Fix> Remedy = unhideBuiltins(*Call.Failed->Call, facts()))
    return Remedy;
  return retargeter().retarget(*Call.Site);
}

void PolyfillCheck::checkDeclarations() {
  for (const auto &[Function, Call] : findSelfCalls(words())) {
    facts().noteFaulty(Function);
    Fault F{formatv("this {0} calls itself, so it never reaches an atomic and "
                    "never returns; cast to a type that a built-in takes",
                    Function->getName()),
            Call->getExprLoc(),
            {{Function->getLocation(), "the call resolves to this overload"}}};
    F.Range = Call->getSourceRange();
    report(std::move(F), std::nullopt);
  }
  for (const Polyfill &Fill : facts().polyfills()) {
    if (facts().target().lacks(Fill.Available))
      continue;
    facts().explain(Fill.Errors);
    const FunctionDecl *Definition = Fill.Definition;
    facts().noteFaulty(Definition);
    std::string Advice =
        Fill.Available == AnyArch
            ? "every target has; remove it"
            : formatv(
                  "sm_{0} and later have, and the host pass too; guard it with "
                  "'#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < {0}0'",
                  Fill.Available)
                  .str();
    if (isPlatformsOwn(Fill))
      Advice = "takes 'long long'; where the type is 'long', as int64_t is on "
               "Linux, the overload is needed, so compile it only there";
    report(
        Fault{formatv("this {0} for {1} clashes with the built-in, which {2}",
                      Definition->getName(),
                      quote(Definition->getParamDecl(1)->getType()), Advice),
              Definition->getLocation()},
        guardPolyfill(Fill, facts()));
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
makePolyfillCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<PolyfillCheck>(Name, Context);
}

} // namespace tl_atomic
