//===- GitLab.cpp - Findings as a GitLab Code Quality report --------------===//

#include "report/Report.h"
#include "support/Json.h"

namespace json = llvm::json;

namespace tl_atomic::command {

void printGitLab(raw_ostream &Out, const Report &Run) {
  const Strings Fingerprints = Run.fingerprints();
  json::Array Issues;
  for (const auto [Each, Name] : llvm::zip_equal(Run.Findings, Fingerprints)) {
    const Remark &Main = Each.Main;
    json::Object Lines{{"begin", Run.position(Main.File, Main.Offset).Line}};
    Issues.push_back(json::Object{
        {"check_name", Each.Check},
        {"description", asUtf8(Main.Text)},
        {"fingerprint", Name},
        {"severity", "major"},
        {"location",
         json::Object{{"path", asUtf8(Run.Names.fromRoot(Main.File))},
                      {"lines", std::move(Lines)}}}});
  }
  Out << prettyJson(std::move(Issues));
}

} // namespace tl_atomic::command
