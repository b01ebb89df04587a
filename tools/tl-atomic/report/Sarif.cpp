//===- Sarif.cpp - Findings as SARIF 2.1.0 --------------------------------===//

#include "report/Report.h"
#include "rules/Catalogue.h"
#include "support/Installation.h"
#include "support/Json.h"

namespace json = llvm::json;

namespace tl_atomic::command {

static constexpr StringRef RootId = "SRCROOT";

static std::string toUri(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (const char C : Path) {
    if (llvm::isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + llvm::toHex(StringRef(&C, 1));
  }
  return Uri;
}

static json::Object artifact(StringRef File, const Report &Run) {
  json::Object Location{{"uri", toUri(Run.Names.fromRoot(File))}};
  if (isInside(File, Run.Names.root()))
    Location["uriBaseId"] = RootId;
  return Location;
}

/// Braces would be read as placeholders, and brackets as links.
static json::Object message(StringRef Text) {
  std::string Escaped;
  for (const char C : asUtf8(Text)) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (C == '[' || C == ']')
      Escaped += '\\';
    Escaped += C;
  }
  return json::Object{{"text", Escaped}};
}

static json::Object region(const std::string &File, unsigned Begin,
                           unsigned End, const Report &Run) {
  const Position From = Run.characterPosition(File, Begin);
  const Position To = Run.characterPosition(File, End);
  return json::Object{{"startLine", From.Line},
                      {"startColumn", From.Column},
                      {"endLine", To.Line},
                      {"endColumn", To.Column}};
}

static json::Object location(const Remark &Where, const Report &Run) {
  if (Where.File.empty())
    return {};
  json::Object Physical{{"artifactLocation", artifact(Where.File, Run)}};
  if (!Where.IsAboutFile)
    Physical["region"] = region(Where.File, Where.Offset, Where.End, Run);
  return json::Object{{"physicalLocation", std::move(Physical)}};
}

static json::Object fix(const Finding &Found, const Report &Run) {
  std::map<std::string, json::Array> ByFile;
  for (const Edit &Each : Found.Fix)
    ByFile[Each.File].push_back(json::Object{
        {"deletedRegion",
         region(Each.File, Each.Offset, Each.Offset + Each.Length, Run)},
        {"insertedContent", json::Object{{"text", asUtf8(Each.Text)}}}});
  json::Array Changes;
  for (auto &[File, Replacements] : ByFile)
    Changes.push_back(json::Object{{"artifactLocation", artifact(File, Run)},
                                   {"replacements", std::move(Replacements)}});
  return json::Object{
      {"description",
       message(Found.Safety == FixSafety::Safe
                   ? "Safe fix"
                   : "Unsafe fix: " + Found.Notes[Found.FixNote].Text)},
      {"artifactChanges", std::move(Changes)}};
}

static json::Object codeFlow(const Finding &Found, const Report &Run) {
  json::Array Threads;
  for (const Flow &Each : Found.Flows) {
    json::Array Steps;
    for (const Remark &Step : Each.Steps) {
      json::Object Location = location(Step, Run);
      Location["message"] = message(Step.Text);
      Steps.push_back(json::Object{{"location", std::move(Location)}});
    }
    Threads.push_back(
        json::Object{{"id", Each.Thread}, {"locations", std::move(Steps)}});
  }
  return json::Object{{"threadFlows", std::move(Threads)}};
}

static json::Object result(const Finding &Found, StringRef Fingerprint,
                           const Report &Run) {
  json::Array Related;
  for (const auto [Index, Note] : llvm::enumerate(Found.Notes)) {
    json::Object Location = location(Note, Run);
    Location["id"] = Index;
    Location["message"] = message(Note.Text);
    Related.push_back(std::move(Location));
  }
  json::Object Result{
      {"ruleId", Found.Check},
      {"level", "warning"},
      {"message", message(Found.Main.Text)},
      {"locations", json::Array{location(Found.Main, Run)}},
      {"relatedLocations", std::move(Related)},
      {"partialFingerprints",
       json::Object{{"tlAtomic/v1", Fingerprint.str()},
                    // The only one that GitHub reads.
                    {"primaryLocationLineHash",
                     Fingerprint.take_front(16).str() + ":1"}}}};
  if (!Found.Flows.empty())
    Result["codeFlows"] = json::Array{codeFlow(Found, Run)};
  if (Found.Safety != FixSafety::NoFix)
    Result["fixes"] = json::Array{fix(Found, Run)};
  return Result;
}

/// The summary, and the paragraph of the check's page that says why.
static std::string descriptionOf(const CheckInfo &Check) {
  const std::string Page =
      llvm::expectedToOptional(readFile(checkPage(Check.Name))).value_or("");
  const StringRef Why =
      StringRef(Page).split("## Why\n\n").second.split("\n\n").first;
  return StringRef(Check.Summary.str() + ". " +
                   llvm::join(llvm::split(Why, '\n'), " "))
      .rtrim()
      .str();
}

static json::Object driver() {
  json::Array Rules;
  for (const CheckInfo &Check : allChecks())
    Rules.push_back(json::Object{
        {"id", Check.Name},
        {"properties", json::Object{{"tags", json::Array{Check.Category}}}},
        {"shortDescription", message(Check.Summary)},
        {"fullDescription", message(descriptionOf(Check))},
        {"help", message("Run: tl-atomic --explain " + Check.Name.str())}});
  return json::Object{{"name", "tl-atomic"},
                      {"version", TL_ATOMIC_VERSION},
                      {"rules", std::move(Rules)}};
}

static json::Object invocation(const Report &Run) {
  json::Array Notifications;
  for (const Finding &Each : Run.Errors)
    Notifications.push_back(
        json::Object{{"level", "error"},
                     {"message", message(Each.Main.Text)},
                     {"locations", json::Array{location(Each.Main, Run)}}});
  for (const Site &Each : Run.Unjudged) {
    const Remark Where = describe(Each);
    Notifications.push_back(
        json::Object{{"level", "note"},
                     {"descriptor",
                      json::Object{{"id", "unjudged/" + reasonOf(Each).str()}}},
                     {"message", message(Where.Text)},
                     {"locations", json::Array{location(Where, Run)}}});
  }
  return json::Object{{"executionSuccessful", Run.Errors.empty()},
                      {"toolExecutionNotifications", std::move(Notifications)}};
}

void printSarif(raw_ostream &Out, const Report &Run) {
  const Strings Fingerprints = Run.fingerprints();
  json::Array Results;
  for (const auto [Each, Name] : llvm::zip_equal(Run.Findings, Fingerprints))
    Results.push_back(result(Each, Name, Run));
  const std::string Root = StringRef(Run.Names.root()).rtrim('/').str() + "/";
  json::Object Only{
      {"tool", json::Object{{"driver", driver()}}},
      {"invocations", json::Array{invocation(Run)}},
      {"originalUriBaseIds",
       json::Object{{RootId, json::Object{{"uri", toUri(Root)}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"results", std::move(Results)}};
  Out << prettyJson(json::Object{
      {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                  "schemas/sarif-schema-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", json::Array{std::move(Only)}}});
}

} // namespace tl_atomic::command
