# The model knows no Clang, so it does without the precompiled header.
add_library(tlAtomicModel OBJECT
  model/Api.cpp
  model/Element.cpp
  model/Hardware.cpp
  model/Operation.cpp
  model/Ptx.cpp
  model/PtxDefect.cpp
  model/Support.cpp
  model/Target.cpp)
target_link_libraries(tlAtomicModel PUBLIC tlAtomicLLVM)
compile_by_folder(tlAtomicModel)

add_library(tlAtomicChecks OBJECT
  frontend/AsmOperands.cpp
  frontend/CallParts.cpp
  frontend/CompilerMacros.cpp
  frontend/Conditions.cpp
  frontend/Declarations.cpp
  frontend/DirectiveLexer.cpp
  frontend/ErrorLog.cpp
  frontend/Library.cpp
  frontend/Pass.cpp
  frontend/Repairs.cpp
  frontend/UnevaluatedCalls.cpp
  frontend/UnitContext.cpp
  frontend/UserDecls.cpp
  analysis/Contexts.cpp
  analysis/Coverage.cpp
  analysis/Damage.cpp
  analysis/Inventory.cpp
  analysis/Layout.cpp
  analysis/Meaning.cpp
  analysis/UnitFacts.cpp
  analysis/Uses.cpp
  analysis/Vocabulary.cpp
  analysis/calls/Barriers.cpp
  analysis/calls/CallGraph.cpp
  analysis/calls/CallSite.cpp
  analysis/calls/Entries.cpp
  analysis/calls/FailureCause.cpp
  analysis/calls/Failures.cpp
  analysis/calls/Fences.cpp
  analysis/calls/Polyfills.cpp
  analysis/calls/Spellings.cpp
  analysis/domains/Arithmetic.cpp
  analysis/domains/Bits.cpp
  analysis/domains/Intrinsics.cpp
  analysis/domains/Lane.cpp
  analysis/domains/Object.cpp
  analysis/domains/Sign.cpp
  analysis/domains/Term.cpp
  analysis/domains/Value.cpp
  analysis/events/Effects.cpp
  analysis/events/EventGraph.cpp
  analysis/events/Launch.cpp
  analysis/events/LaunchSite.cpp
  analysis/events/Retries.cpp
  analysis/events/Threads.cpp
  analysis/flow/Accesses.cpp
  analysis/flow/Asm.cpp
  analysis/flow/Calls.cpp
  analysis/flow/Collectives.cpp
  analysis/flow/ControlFlow.cpp
  analysis/flow/Expressions.cpp
  analysis/flow/Frame.cpp
  analysis/flow/Library.cpp
  analysis/flow/Operators.cpp
  analysis/flow/Orders.cpp
  analysis/flow/Solver.cpp
  analysis/flow/State.cpp
  analysis/flow/Statements.cpp
  analysis/flow/Summaries.cpp
  analysis/speed/AddRuns.cpp
  analysis/speed/Emulations.cpp
  analysis/speed/Linear.cpp
  analysis/speed/Speedups.cpp
  analysis/speed/Traffic.cpp
  analysis/speed/Trial.cpp
  analysis/speed/Warp.cpp
  analysis/sync/BlockFences.cpp
  analysis/sync/Cells.cpp
  analysis/sync/Claims.cpp
  analysis/sync/Conditions.cpp
  analysis/sync/Conflicts.cpp
  analysis/sync/Contention.cpp
  analysis/sync/Crowd.cpp
  analysis/sync/Doubts.cpp
  analysis/sync/Elections.cpp
  analysis/sync/Execution.cpp
  analysis/sync/Expectation.cpp
  analysis/sync/Extents.cpp
  analysis/sync/Findings.cpp
  analysis/sync/HandOffs.cpp
  analysis/sync/Hazards.cpp
  analysis/sync/HiddenSignals.cpp
  analysis/sync/History.cpp
  analysis/sync/HostCode.cpp
  analysis/sync/IdleTrip.cpp
  analysis/sync/Indices.cpp
  analysis/sync/Interpreter.cpp
  analysis/sync/Leaders.cpp
  analysis/sync/LocalArrays.cpp
  analysis/sync/Locks.cpp
  analysis/sync/Mixtures.cpp
  analysis/sync/Overlaps.cpp
  analysis/sync/PeerFaults.cpp
  analysis/sync/Peers.cpp
  analysis/sync/Phases.cpp
  analysis/sync/PlainSignals.cpp
  analysis/sync/Program.cpp
  analysis/sync/Protocol.cpp
  analysis/sync/Purposes.cpp
  analysis/sync/Quantity.cpp
  analysis/sync/Ranks.cpp
  analysis/sync/Repeats.cpp
  analysis/sync/Resets.cpp
  analysis/sync/Rivals.cpp
  analysis/sync/Roles.cpp
  analysis/sync/Sampling.cpp
  analysis/sync/Scopes.cpp
  analysis/sync/Sides.cpp
  analysis/sync/Spins.cpp
  analysis/sync/Stalls.cpp
  analysis/sync/Tickets.cpp
  analysis/sync/Uninitialized.cpp
  analysis/sync/Valuation.cpp
  analysis/sync/Verdicts.cpp
  analysis/sync/Waits.cpp
  analysis/sync/Wakers.cpp
  analysis/sync/Wraps.cpp
  fixes/Builtins.cpp
  fixes/Directives.cpp
  fixes/Ordering.cpp
  fixes/Statements.cpp
  fixes/Updates.cpp
  fixes/Editor.cpp
  fixes/Include.cpp
  fixes/Loops.cpp
  fixes/Merges.cpp
  fixes/Overloads.cpp
  fixes/Peel.cpp
  fixes/Repairs.cpp
  fixes/Retarget.cpp
  fixes/Rewrite.cpp
  fixes/SharedEdits.cpp)
target_link_libraries(tlAtomicChecks PUBLIC tlAtomicLLVM)
compile_by_folder(tlAtomicChecks)
target_precompile_headers(tlAtomicChecks PRIVATE
  <clang/AST/ASTContext.h>
  <clang/AST/Attr.h>
  <clang/AST/ExprCXX.h>
  <clang/Lex/Preprocessor.h>)

# clang-tidy's header costs a unit seconds, even when it is precompiled, so the
# rules are one unit.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS rules/Rules.def)
file(STRINGS rules/Rules.def rules REGEX "^RULE")
list(TRANSFORM rules REPLACE "^RULE\\(([a-z]+), ([A-Za-z]+),.*" "rules/\\1/\\2.cpp")
add_library(tlAtomicRules OBJECT
  rules/AtomicCheck.cpp
  rules/Module.cpp
  rules/Notes.cpp
  rules/SharedState.cpp
  rules/SpeedCheck.cpp
  rules/SyncCheck.cpp
  ${rules})
target_link_libraries(tlAtomicRules PUBLIC tlAtomicLLVM)
compile_by_folder(tlAtomicRules rules)
target_precompile_headers(tlAtomicRules PRIVATE <clang-tidy/ClangTidyCheck.h>)

# The plugin takes every Clang symbol from the clang-tidy that loads it.
add_library(TlAtomic MODULE)
target_link_libraries(TlAtomic PRIVATE tlAtomicRules tlAtomicChecks tlAtomicModel)
if(TL_ATOMIC_PORTABLE)
  target_link_options(TlAtomic PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()
