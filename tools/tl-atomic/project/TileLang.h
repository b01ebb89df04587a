//===- TileLang.h - What TileLang's generated files need --------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_TILELANG_H
#define TL_ATOMIC_TOOL_PROJECT_TILELANG_H

#include "project/Flags.h"
#include "project/Target.h"

namespace tl_atomic::command {

/// The folder that holds the installed TileLang's tl_templates/, or nothing.
std::string findTileLangTemplates();

/// If \p Source includes TileLang's headers, adds what \p Command lacks of the
/// flags that TileLang compiles with.
Error addTileLangFlags(Flags &Command, StringRef File, StringRef Source);

/// The target to assume for \p Source. TileLang records none, but emits some
/// calls only for certain GPUs.
Target assumedTarget(StringRef Source);

/// Whether \p File is one of the copies in TileLang's kernel cache.
bool isInTileLangCache(StringRef File);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_TILELANG_H
