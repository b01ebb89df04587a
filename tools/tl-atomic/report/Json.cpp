//===- Json.cpp - Findings as JSON ----------------------------------------===//

#include "support/Json.h"
#include "report/Inventory.h"

namespace json = llvm::json;

namespace tl_atomic::command {

static json::Object toJson(const Remark &Where, const Report &Run) {
  json::Object Object{{"message", asUtf8(Where.Text)}};
  if (Where.File.empty())
    return Object;
  Object["file"] = asUtf8(Run.Names.shown(Where.File));
  if (Where.IsAboutFile)
    return Object;
  const Position At = Run.position(Where.File, Where.Offset);
  Object["line"] = At.Line;
  Object["column"] = At.Column;
  Object["offset"] = Where.Offset;
  return Object;
}

static json::Value fixToJson(const Finding &Found, const Report &Run) {
  if (Found.Safety == FixSafety::NoFix)
    return nullptr;
  json::Array Edits;
  for (const Edit &Each : Found.Fix)
    Edits.push_back(json::Object{{"file", asUtf8(Run.Names.shown(Each.File))},
                                 {"offset", Each.Offset},
                                 {"length", Each.Length},
                                 {"text", asUtf8(Each.Text)}});
  return json::Object{
      {"safety", Found.Safety == FixSafety::Safe ? "safe" : "unsafe"},
      {"edits", std::move(Edits)}};
}

static json::Array toJson(ArrayRef<Finding> Findings, const Report &Run) {
  json::Array All;
  for (const Finding &Each : Findings) {
    json::Array Notes;
    for (const Remark &Note : Each.Notes)
      Notes.push_back(toJson(Note, Run));
    json::Object Object = toJson(Each.Main, Run);
    Object["notes"] = std::move(Notes);
    Object["targets"] = Each.Passes;
    if (!Each.Check.empty()) {
      Object["check"] = Each.Check;
      Object["fix"] = fixToJson(Each, Run);
    }
    All.push_back(std::move(Object));
  }
  return All;
}

void printJson(raw_ostream &Out, const Report &Run) {
  json::Array Unjudged, Incomplete;
  for (const Site &Each : Run.Unjudged) {
    json::Object Object = toJson(describe(Each), Run);
    Object["reason"] = reasonOf(Each);
    Unjudged.push_back(std::move(Object));
  }
  for (const std::string &File : Run.IncompleteFiles)
    Incomplete.push_back(asUtf8(Run.Names.shown(File)));
  json::Object All{
      {"version", 1},
      {"findings", toJson(Run.Findings, Run)},
      {"errors", toJson(Run.Errors, Run)},
      {"tolerated_errors", toJson(Run.Tolerated, Run)},
      {"incomplete_files", std::move(Incomplete)},
      {"unjudged", std::move(Unjudged)},
      {"fixed_checks", Run.FixedChecks},
      {"summary",
       json::Object{{"files", Run.Files},
                    {"files_without_atomics", Run.FilesWithoutAtomics},
                    {"findings", Run.Findings.size()},
                    {"safe_fixes", Run.count(FixSafety::Safe)},
                    {"unsafe_fixes", Run.count(FixSafety::Unsafe)},
                    {"fixed", Run.Fixed},
                    {"unjudged", Run.Unjudged.size()},
                    {"baselined", Run.Baselined}}}};
  if (Run.Inventory)
    All["inventory"] = inventoryToJson(*Run.Inventory, Run);
  Out << prettyJson(std::move(All));
}

} // namespace tl_atomic::command
